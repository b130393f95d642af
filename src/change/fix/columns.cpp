#include "change/fix/columns.h"

#include <algorithm>

#include "base/text.h"
#include "change/syntax/tokens.h"
#include "change/syntax/walk.h"
#include "resolve/date_parts.h"

namespace dtplan::change {
namespace {

const resolve::Read* read_of(const Site& site, const ast::TableReference& table) {
  const auto* named = std::get_if<ast::NamedTable>(&table.source);
  const auto read =
      named ? std::ranges::find(site.body.reads, named->name.span, &resolve::Read::span) : site.body.reads.end();
  return read == site.body.reads.end() ? nullptr : &*read;
}

const resolve::Relation* relation_of(const Site& site, const ast::TableReference& table) {
  const auto renames = [](const auto& modifier) {
    const auto* alias = std::get_if<ast::Alias>(&modifier);
    return !alias || !alias->columns.empty();
  };
  if (std::ranges::any_of(table.modifiers, renames)) return nullptr;
  const auto output_of = [&](const ast::Query& query) {
    return site.block_of(first_select_of(query.branches.front())).output.get();
  };
  if (const auto* derived = std::get_if<ast::DerivedTable>(&table.source)) return output_of(*derived->query);
  if (const resolve::Read* read = read_of(site, table))
    return read->object ? site.side.resolved[*read->object].relation.get() : nullptr;

  const auto* named = std::get_if<ast::NamedTable>(&table.source);
  std::vector<const ast::Cte*> namesakes;
  for (const ast::Query* query : site.body.queries) {
    for (const ast::Cte& cte : query->ctes) {
      if (named && named->name.parts == std::vector{cte.name.name}) namesakes.push_back(&cte);
    }
  }
  return namesakes.size() == 1 && namesakes.front()->columns.empty() ? output_of(*namesakes.front()->query) : nullptr;
}

std::pair<const Object*, const ast::ColumnDefinition*> declaration_of(const Site& site, const ast::Select& select,
                                                                      const ast::Expression& value) {
  const auto* column = value.as<ast::Column>();
  for (const ast::TableReference* table : column ? tables_of(select.from) : std::vector<const ast::TableReference*>()) {
    const resolve::Read* read = read_of(site, *table);
    if (!read || !read->object || !relation_of(site, *table)) continue;
    if (!column->qualifier.empty() && column->qualifier.back() != qualifier_of(*table)) continue;
    for (const ast::ColumnDefinition& declared : read->object->columns) {
      if (declared.name.name == column->name) return {read->object, &declared};
    }
  }
  return {};
}

bool is_declared_not_null(const Object& table, const std::string& column) {
  const std::vector<std::string> words = normal_words(table.written->head_text);
  bool in_column = false;
  int depth = 0;
  for (std::size_t i = 1; i < words.size(); ++i) {
    depth += words[i] == "(" ? 1 : words[i] == ")" ? -1 : 0;
    if (depth != 1) continue;
    if (words[i - 1] == "(" || words[i - 1] == ",") in_column = words[i] == quote_identifier(column);
    if (in_column && words[i - 1] == "NOT" && words[i] == "NULL") return true;
  }
  return false;
}

}  // namespace

bool is_date_part(const Site& site, const ast::Expression& node) {
  if (!node.as<ast::Column>()) return false;
  for (const resolve::Call& call : site.body.calls) {
    const auto& arguments = call.syntax->arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (&arguments[i] == &node) return resolve::is_date_part(call.name, i);
    }
  }
  return false;
}

bool same_column(const ast::Expression& a, const ast::Expression& b) {
  const auto* x = a.as<ast::Column>();
  const auto* y = b.as<ast::Column>();
  return x && y && x->name == y->name &&
         (x->qualifier.empty() || y->qualifier.empty() || x->qualifier.back() == y->qualifier.back());
}

Known has_column(const Site& site, const ast::Select& select, const std::string& name) {
  Known best = Known::no;
  for (const ast::TableReference* table : tables_of(select.from)) {
    const resolve::Relation* relation = relation_of(site, *table);
    best = std::max(best, relation && relation->find(name) ? Known::yes
                          : !relation || relation->open    ? Known::maybe
                                                           : Known::no);
  }
  return best;
}

std::string_view type_family(const Site& site, const ast::Select& select, const ast::Expression& value) {
  const ast::ColumnDefinition* column = declaration_of(site, select, value).second;
  if (!column || !column->type) return {};
  const std::string& type = column->type->name;
  if (type.contains("CHAR") || type == "TEXT" || type == "STRING") return "text";
  if (type.contains("DATE") || type.contains("TIME")) return "time";
  return type.contains("INT") || type.starts_with("NUM") || type.starts_with("DEC") ? "number" : "";
}

bool is_never_null(const Site& site, const ast::Select& select, const ast::Expression& value) {
  for (const ast::Expression* condition :
       select.where ? conjuncts_of(*select.where) : std::vector<const ast::Expression*>()) {
    const auto* test = condition->as(ast::Operation::Kind::test);
    if (test && test->spelling == "NOT IS NULL" && same_column(test->operands.front(), value)) return true;
  }
  const auto [table, column] = declaration_of(site, select, value);
  if (!table || table->defined_twice || select.from.joins.size() != tables_of(select.from).size() ||
      std::ranges::any_of(select.from.joins, &ast::Join::is_outer))
    return false;
  const auto may_allow_nulls = [](const catalog::Action* action) {
    return std::holds_alternative<ast::Alter>(action->statement->node);
  };
  return is_declared_not_null(*table, column->name.name) && table->policies.empty() &&
         std::ranges::none_of(site.side.actions_on(*table), may_allow_nulls);
}

}  // namespace dtplan::change

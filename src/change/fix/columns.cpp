#include "change/fix/columns.h"

#include <algorithm>

#include "change/fix/items.h"
#include "change/syntax/parts.h"
#include "change/syntax/tokens.h"

namespace dtplan::change {
namespace {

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
  if (const resolve::Read* read = site.read_of(table))
    return read->object ? site.side.resolved[*read->object].relation.get() : nullptr;

  const auto* named = std::get_if<ast::NamedTable>(&table.source);
  const ast::Cte* cte =
      named && named->name.parts.size() == 1 ? site.only_cte_named(named->name.parts.front()) : nullptr;
  return cte && cte->columns.empty() ? output_of(*cte->query) : nullptr;
}

std::pair<const Object*, const ast::ColumnDefinition*> declaration_of(const Site& site, const ast::Select& select,
                                                                      const ast::Expression& value) {
  const auto* column = value.as<ast::Column>();
  for (const ast::TableReference* table : column ? tables_of(select.from) : std::vector<const ast::TableReference*>()) {
    const resolve::Read* read = site.read_of(*table);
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

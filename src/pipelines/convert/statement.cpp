#include "pipelines/convert/statement.h"

#include <algorithm>

#include "base/text.h"
#include "rewrite/conditions.h"
#include "sql/ast/walk.h"

namespace dtplan::pipelines {

TaskStatement::TaskStatement(std::string text, const Step& step, const resolve::Resolved& resolved)
    : file_(std::make_unique<SourceFile>("", std::move(text))),
      script_(sql::parse_script(MappedText(*file_))),
      code_(whole_file(*file_), false) {
  dml_ = script_.statements.empty() ? nullptr : script_.statements.back().as<ast::Dml>();
  if (dml_ && (dml_->head_only || dml_->targets.empty())) dml_ = nullptr;
  if (!dml_) return;
  ast::Walk walk;
  walk.on_select = [&](const ast::Select& select) {
    selects_.push_back(&select);
    if (select.where) filters_.append_range(ast::conjuncts_of(*select.where));
  };
  walk.on_query = [&](const ast::Query& query) {
    limits_or_combines_ |= query.limit || std::ranges::any_of(query.branches, [](const ast::Branch& branch) {
                             return branch.joined_by > ast::Branch::Operator::union_all;
                           });
  };
  walk.on_expression = [&](const ast::Expression& expression) {
    has_variables_ |= expression.as<ast::Variable>() != nullptr;
    if (const auto* call = expression.as<ast::Call>()) calls_.push_back(call);
  };
  walk.over(*dml_);
  bind(step, resolved);
}

// The text may name a table with a template's placeholder, so its tables are matched to the step's reads by position.
void TaskStatement::bind(const Step& step, const resolve::Resolved& resolved) {
  std::map<std::uint32_t, const Object*> objects = {{dml_->targets.front().span.begin, step.targets.front().object}};
  auto reads = step.reads | std::views::filter([](const Access& read) { return !read.through_view; });
  auto read = reads.begin();
  ast::Walk walk;
  walk.on_table = [&](const ast::TableReference& table, const ast::ObjectName& name) {
    if (read == reads.end()) return;
    tables_.push_back({&table, &name, (read++)->object});
    objects.emplace(name.span.begin, tables_.back().object);
  };
  walk.over(*dml_);
  const auto columns_of = [&](const resolve::Reference& table) {
    const auto found = objects.find(table.span.begin);
    return found == objects.end() ? nullptr : resolved.relation(*found->second);
  };
  meanings_ = std::make_unique<Meanings>(*dml_, resolve::Environment{resolved, *step.within, columns_of});
}

std::optional<std::string> TaskStatement::value_of(const ast::Expression& expression, StreamRow row) const {
  if (const auto* literal = expression.as<ast::Literal>()) {
    // 'true' is cast to a boolean in any letter case, but METADATA$ACTION never equals 'insert'.
    std::string folded = upper(literal->value);
    if (folded == "TRUE" || folded == "FALSE") return folded;
    return literal->value == "INSERT" || literal->value == "DELETE" ? std::optional(literal->value) : std::nullopt;
  }
  const auto* column = meanings_->origin(expression).as<ast::Column>();
  if (!column) return std::nullopt;
  if (column->name == "METADATA$ACTION") return std::string(row.action);
  if (column->name == "METADATA$ISUPDATE") return row.is_update ? "TRUE" : "FALSE";
  return std::nullopt;
}

std::optional<bool> TaskStatement::holds(const ast::Expression& condition, StreamRow row) const {
  using enum ast::Operation::Kind;
  const auto* operation = condition.as<ast::Operation>();
  if (!operation) return value_of(condition, row).transform([](const std::string& value) { return value == "TRUE"; });
  const auto& operands = operation->operands;
  if (operation->kind == negation) return holds(operands.front(), row).transform(std::logical_not());
  if (operation->kind == equal || operation->kind == not_equal) {
    const auto left = value_of(operands.front(), row);
    const auto right = value_of(operands.back(), row);
    return left && right ? std::optional((left == right) == (operation->kind == equal)) : std::nullopt;
  }
  if (operation->kind != conjunction && operation->kind != disjunction) return std::nullopt;
  std::size_t holding = 0;
  for (const ast::Expression& operand : operands) {
    const auto value = holds(operand, row);
    if (!value) return std::nullopt;
    holding += *value ? 1 : 0;
  }
  return operation->kind == conjunction ? holding == operands.size() : holding > 0;
}

void TaskStatement::read_sources(const Name& home, const std::function<std::string(const Object&)>& name_of) {
  std::set<std::string> qualifiers;
  ast::Walk columns;
  columns.on_expression = [&](const ast::Expression& expression) {
    if (const auto* column = expression.as<ast::Column>()) qualifiers.insert_range(column->qualifier);
    if (const auto* star = expression.as<ast::Star>()) qualifiers.insert_range(star->qualifier);
  };
  columns.over(*dml_);

  for (const auto& [table, name, read] : tables_) {
    const Object& object = *read;
    const bool is_stream = object.kind == Kind::stream;
    const bool is_elsewhere = object.name.schema != home.schema || object.name.database != home.database;
    if (!is_stream && (!is_elsewhere || name->parts.size() == 3)) continue;
    const bool needs_alias = is_stream && table->modifiers.empty() && qualifiers.contains(object.name.object);
    edits_.emplace_back(name->span, name_of(is_stream ? *source_of(object).object : object) +
                                        (needs_alias ? " AS " + quote_identifier(object.name.object) : ""));
  }
}

bool TaskStatement::drop_metadata() {
  const bool names_are_followed = meanings_->follows_every_name();
  return std::ranges::all_of(selects_,
                             [&](const ast::Select* select) { return drop_metadata(*select, names_are_followed); });
}

bool TaskStatement::drop_metadata(const ast::Select& select, bool names_are_followed) {
  if ((select.qualify && meanings_->uses_metadata(*select.qualify)) ||
      (select.having && meanings_->uses_metadata(*select.having)))
    return false;
  if (std::ranges::any_of(select.from.joins,
                          [&](const ast::Join& join) { return join.on && meanings_->uses_metadata(*join.on); }))
    return false;
  for (const ast::SelectItem& item : select.items) {
    if (!meanings_->uses_metadata(item.value)) continue;
    const auto* column = item.value.as<ast::Column>();
    if (!column || !names_are_followed) return false;
    // METADATA$ names are reserved, so `METADATA$ACTION` becomes `NULL AS UNUSED_ACTION`.
    const std::string& name = item.alias ? item.alias->name : column->name;
    edits_.emplace_back(cover(item.value.bracketed(), item.alias ? item.alias->span : item.value.span),
                        "NULL AS " + (is_metadata(name) ? "UNUSED_" + name.substr(9) : quote_identifier(name)));
  }
  if (!select.where || !meanings_->uses_metadata(*select.where)) return true;
  std::vector<const ast::Expression*> tests = ast::conjuncts_of(*select.where);
  std::erase_if(tests, [&](const ast::Expression* condition) { return !meanings_->uses_metadata(*condition); });
  if (std::ranges::any_of(tests, [&](const ast::Expression* test) { return holds(*test, inserted_row) != true; }))
    return false;
  edits_.append_range(rewrite::without_conditions(code_, *select.where, tests));
  return true;
}

std::string TaskStatement::text(Span part) const {
  const auto is_inside = [&](const rewrite::Edit& edit) { return part.contains(edit.span); };
  return rewrite::spliced(part, {std::from_range, edits_ | std::views::filter(is_inside)});
}

}  // namespace dtplan::pipelines

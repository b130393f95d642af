#include "base/placeholder.h"
#include "resolve/bind/binder.h"

namespace dtplan::resolve {

// The `a` of `SET a = ...` or `INSERT (a)` always means the target's column, even if another table has one too.
ExpressionId Binder::target_column(std::string_view name, Span span, Scope& scope) {
  const ScanId target = scope.from.sources.front().scan;
  if (name.empty() || has_placeholder(name))
    return add_name(scope, span, nullptr, Unbound{.why = Unbound::Why::placeholder});
  if (find_column(target, name) || tree_[target].open)
    return add_name(scope, span, nullptr,
                    ColumnRef{.column = assume_column(target, name, Presence::assumed), .block = scope.block});
  Unbound unbound = missing({.name = std::string(name)}, scope, {0, 1});
  unbound.name = name;
  return add_name(scope, span, nullptr, unbound);
}

ScanId Binder::modification(const ast::Dml& node) {
  Scope scope{.block = begin_scan(node.head), .is_merge = node.verb == ast::Dml::Verb::merge};
  ModifyScan bound{.syntax = &node};
  const ast::ObjectName& target = node.targets.front();
  scope.from.sources.push_back({.alias = node.target_alias, .span = target.span, .scan = named_table(target)});
  if (target.parts.empty() && node.target_alias.empty()) scope.vague = true;
  bind_from(node.from, scope);
  if (node.query) bound.query = query(*node.query, nullptr);
  bound.conditions = conditions(node.condition.get(), scope,
                                node.verb == ast::Dml::Verb::merge ? Clause::join_condition : Clause::where);

  const auto write = [&](Span span, std::span<const ast::Identifier> columns) -> ModifyScan::Write& {
    scope.clause = Clause::assignment;
    ModifyScan::Write& added = bound.writes.emplace_back(span);
    for (const ast::Identifier& column : columns)
      added.columns.push_back(target_column(column.name, column.span, scope));
    return added;
  };
  const auto assign = [&](Span span, std::span<const ast::Assignment> assignments) {
    ModifyScan::Write& added = write(span, {});
    for (const ast::Assignment& assignment : assignments) {
      added.columns.push_back(target_column(assignment.column, assignment.name, scope));
      added.values.push_back(expression(assignment.value, scope));
    }
  };
  if (node.query) write(node.query->span, node.columns);
  for (const std::vector<ast::Expression>& row : node.rows) {
    if (const auto* folded = row.front().as<ast::Literal>(); folded && folded->kind == ast::Literal::Kind::folded)
      continue;
    ModifyScan::Write& added = write(cover(row.front().span, row.back().span), node.columns);
    for (const ast::Expression& value : row) added.values.push_back(expression(value, scope));
  }
  if (!node.assignments.empty()) assign(node.head, node.assignments);
  for (const ast::MergeClause& clause : node.clauses) {
    // WHEN NOT MATCHED has no target row, so look names up in the source first. The target is at index 0.
    const bool inserts = clause.action == ast::MergeClause::Action::insert;
    scope.nearest = {inserts ? 1U : 0U};
    bound.conditions.append_range(conditions(clause.condition.get(), scope, Clause::join_condition));
    if (clause.assignments.empty()) continue;
    if (!inserts) {
      assign(clause.keyword, clause.assignments);
      continue;
    }
    ModifyScan::Write& added = write(clause.keyword, clause.columns);
    for (const ast::Assignment& assignment : clause.assignments)
      added.values.push_back(expression(assignment.value, scope));
  }
  bound.from = std::move(scope.from);
  return finish_scan(scope.block, std::move(bound));
}

}  // namespace dtplan::resolve

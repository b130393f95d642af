#include "compile/rule.h"

namespace dtplan::compile {
namespace {

using resolve::Scan;

void check_branches(const Statement& statement, const resolve::QueryScan& query, Report& report) {
  if (std::ranges::any_of(query.syntax->branches, &ast::Branch::by_name)) return;
  const Scan* model = nullptr;
  for (std::size_t i = 0; i < query.branches.size(); ++i) {
    const Scan& branch = statement.tree[query.branches[i]];
    if (branch.open) continue;
    if (!model) model = &branch;
    if (branch.columns.size() == model->columns.size()) continue;
    report.error(
        query.syntax->branches[i].keyword,
        fmt("invalid number of result columns for set operator input branches, expected {}, got {} in branch {}",
            model->columns.size(), branch.columns.size(), i + 1),
        model->rests_on_table || branch.rests_on_table);
    return;
  }
}

void check_subquery(const Statement& statement, const Expression& expression, const resolve::Subquery& subquery,
                    Report& report) {
  using enum ast::Subquery::Kind;
  const Scan& rows = statement.tree[subquery.query];
  if (rows.open || subquery.syntax->kind == exists) return;
  if (subquery.syntax->kind == scalar) {
    // Several columns are fine in a table function's argument or body, and in `(a, b) = (SELECT x, y ...)`.
    if (rows.columns.size() > 1 && expression.clause != Clause::from && expression.clause != Clause::routine_body &&
        !subquery.syntax->is_row)
      report.error(subquery.syntax->keyword, "Unsupported: Scalar subquery with multi-column SELECT clause",
                   rows.rests_on_table);
    return;
  }
  const Expression& subject = statement.tree[statement.tree.operands(expression).front()];
  const std::size_t width = subject.is(Op::tuple) ? subject.operand_count : 1;
  if (width == rows.columns.size() || statement.bound.traits[subject].unseen || subject.as<resolve::Subquery>()) return;
  report.error(
      subquery.syntax->keyword, "Invalid argument types for function '='", rows.rests_on_table,
      fmt("it compares {} with a subquery of {}", counted(width, "value"), counted(rows.columns.size(), "column")));
}

void check_writes(const Statement& statement, const resolve::ModifyScan& modify, Report& report) {
  const resolve::Tree& tree = statement.tree;
  const Scan& target = tree[modify.from.sources.front().scan];
  const auto may_be_list = [&](ExpressionId id) {
    return tree[id].as<Unbound>() && tree[id].as<Unbound>()->why == Unbound::Why::placeholder;
  };
  const auto writable = static_cast<std::size_t>(std::ranges::count_if(
      target.columns, [&](ColumnId id) { return !tree[id].stored || !tree[id].stored->is_virtual; }));
  for (const resolve::ModifyScan::Write& write : modify.writes) {
    const Scan* rows = write.values.empty() ? &tree[*modify.query] : nullptr;
    if ((write.columns.empty() && target.open) || (rows && rows->open) ||
        std::ranges::any_of(write.columns, may_be_list) || std::ranges::any_of(write.values, may_be_list))
      continue;
    const std::size_t expected = write.columns.empty() ? writable : write.columns.size();
    const std::size_t given = rows ? rows->columns.size() : write.values.size();
    if (expected == given) continue;
    report.error(modify.syntax->verb == ast::Dml::Verb::merge ? write.span : modify.syntax->head,
                 fmt("Insert value list does not match column list expecting {} but got {}", expected, given),
                 write.columns.empty() || (rows && rows->rests_on_table));
  }
}

}  // namespace

void column_count_mismatch(const Statement& statement, Report report) {
  for (const auto& [scan, query] : statement.tree.all<resolve::QueryScan>()) check_branches(statement, query, report);
  // Skip the arguments of functions that are not built in: a data metric function takes a query of several columns.
  FlatSet<ExpressionId> may_be_tables;
  for (const auto& [expression, call] : statement.tree.all<Call>()) {
    const auto arguments = statement.tree.arguments(expression);
    if (!call.built_in) may_be_tables.insert(arguments.begin(), arguments.end());
  }
  for (const auto& [expression, subquery] : statement.tree.all<resolve::Subquery>()) {
    if (!may_be_tables.contains(expression.id)) check_subquery(statement, expression, subquery, report);
  }
  for (const auto& [scan, modify] : statement.tree.all<resolve::ModifyScan>()) check_writes(statement, modify, report);
}

}  // namespace dtplan::compile

#include "compile/rule.h"

namespace dtplan::compile {

void unknown_column(const Statement& statement, Report report) {
  FlatSet<ExpressionId> of_stars;
  for (const auto& [scan, select] : statement.tree.all<SelectScan>())
    of_stars.insert(select.missing_from_star.begin(), select.missing_from_star.end());
  for (const auto& [expression, unbound] : statement.tree.all<Unbound>()) {
    if (unbound.why != Unbound::Why::missing || unbound.name.empty()) continue;
    const bool is_modifier = of_stars.contains(expression.id) && !expression.syntax;
    report.error(
        expression.span,
        is_modifier ? fmt("column '{}' does not exist", unbound.name) : fmt("invalid identifier '{}'", unbound.name),
        unbound.rests_on_table,
        unbound.nearest.empty() ? "no table that the query reads has this column" : suggestion(unbound.nearest));
  }
}

}  // namespace dtplan::compile

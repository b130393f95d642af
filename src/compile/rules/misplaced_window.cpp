#include "compile/rule.h"

namespace dtplan::compile {

void misplaced_window(const Statement& statement, Report report) {
  const resolve::Tree& tree = statement.tree;
  const auto check = [&](const Expression& holder, std::string_view fault, std::string_view hint) {
    const Expression* alias = nullptr;
    const Expression* window = statement.find_call(holder, Call::Role::window, &alias);
    // Reports confirm this error through an alias only for a ranking function in WHERE. Other aliases are flagged only
    // in WHERE and GROUP BY.
    if (!window || (alias && holder.clause != Clause::where && holder.clause != Clause::group_by)) return;
    const Call& call = *window->as<Call>();
    const bool ranks = call.is(knowledge::FunctionClass::window);
    report.error(alias ? alias->span : call.span(), fmt("Window function [{}] {}", quoted(window->span), fault),
                 (alias && !ranks) || Statement::may_be_column(alias), std::string(hint));
  };
  for (const auto& [scan, select] : tree.all<SelectScan>()) {
    for (const auto* clause : {&select.where, &select.group_by, &select.having}) {
      for (const ExpressionId id : *clause)
        check(tree[id], "appears outside of SELECT, QUALIFY, and ORDER BY clauses",
              clause == &select.group_by ? "" : "filter on it in QUALIFY");
    }
  }
  for (const auto& [outer, call] : tree.all<Call>()) {
    if (!call.is_aggregate() && call.role != Call::Role::window) continue;
    for (const ExpressionId operand : tree.operands(outer)) {
      check(tree[operand],
            call.is_aggregate() ? "may not appear inside an aggregate function"
                                : "may not be nested inside another window function",
            "work it out in a subquery first");
    }
  }
}

}  // namespace dtplan::compile

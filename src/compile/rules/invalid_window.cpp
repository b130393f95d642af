#include "compile/rule.h"

namespace dtplan::compile {

void invalid_window(const Statement& statement, Report report) {
  using enum knowledge::FunctionClass;
  // A LAG or LEAD inside CONDITIONAL_TRUE_EVENT or CONDITIONAL_CHANGE_EVENT uses that call's window.
  FlatSet<ExpressionId> lent_a_window;
  for (const auto& [expression, call] : statement.tree.all<Call>()) {
    if (call.name.starts_with("CONDITIONAL_"))
      statement.tree.walk(expression, [&](const Expression& part) { return lent_a_window.insert(part.id).second; });
  }
  for (const auto& [expression, call] : statement.tree.all<Call>()) {
    if (!call.built_in || call.yields_table()) continue;
    const ast::Window* over = call.syntax->window.get();
    if (!over) {
      if ((call.signature->needs_order || call.is(window)) && !lent_a_window.contains(expression.id))
        report.error(call.span(), fmt("Missing window specification for function [{}]", quoted(expression.span)), false,
                     "add OVER (ORDER BY ...)");
      continue;
    }
    // A placeholder among the keys may expand to include an ORDER BY.
    const bool is_unordered = over->order.empty() && !statement.bound.traits[expression].unseen;
    const bool is_whole_partition = over->frame && over->frame->first == ast::Window::Bound::unbounded &&
                                    over->frame->last == ast::Window::Bound::unbounded;
    if (call.is(scalar) && call.signature->most_arguments) {
      report.error(call.span(), fmt("Invalid function type [{}] for window function", call.name));
    } else if (is_unordered && call.signature->needs_order) {
      report.error(call.span(), fmt("Window function type [{}] requires ORDER BY in window specification", call.name));
    } else if (is_unordered && over->frame) {
      report.error(call.span(), "Window frame requires an ORDER BY clause");
    } else if (!over->order.empty() && call.syntax->distinct) {
      report.error(call.span(), "distinct cannot be used with a window frame or an order");
    } else if (!over->order.empty() && call.signature->refuses_order && !is_whole_partition && !call.slides()) {
      report.error(call.span(), fmt("Cumulative window frame unsupported for function {}", call.name), false,
                   "leave ORDER BY out of OVER");
    }
  }
}

}  // namespace dtplan::compile

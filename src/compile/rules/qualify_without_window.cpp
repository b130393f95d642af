#include "compile/rule.h"

namespace dtplan::compile {

void qualify_without_window(const Statement& statement, Report report) {
  for (const auto& [scan, select] : statement.tree.all<SelectScan>()) {
    if (select.qualify.empty() || !statement.bound.shapes[scan.id].windows.empty()) continue;
    const auto may_be_window = [](const Expression& part) {
      return part.as<Unbound>() && part.as<Unbound>()->why == Unbound::Why::placeholder;
    };
    // invalid-window already reports a window function with no OVER.
    const auto lacks_over = [&](const Expression& part) {
      return part.block == scan.id && part.as<Call>() && part.as<Call>()->is(knowledge::FunctionClass::window);
    };
    const auto within = statement.tree.expressions_within(select);
    if (std::ranges::none_of(within, may_be_window) && std::ranges::none_of(within, lacks_over))
      report.error(select.syntax->qualify->span, "found QUALIFY clause but no window function", false,
                   "use WHERE or HAVING");
  }
}

}  // namespace dtplan::compile

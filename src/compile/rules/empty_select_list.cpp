#include "compile/rule.h"

namespace dtplan::compile {

void empty_select_list(const Statement& statement, Report report) {
  for (const auto& [scan, select] : statement.tree.all<SelectScan>()) {
    if (scan.open || !scan.columns.empty()) continue;
    report.error(select.syntax->items.front().value.span, "SELECT with no columns", scan.rests_on_table,
                 "this `*` selects no columns");
  }
}

}  // namespace dtplan::compile

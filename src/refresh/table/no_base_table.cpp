#include "refresh/rule.h"

namespace dtplan::refresh {

void no_base_table(const Table& table, Report report) {
  if (!table.summary() || table.model.custom || !table.summary()->operators.reads.empty()) return;
  const auto bound = table.resolved.bind(table.object);
  for (const auto& [expression, call] : bound->tree.all<Call>()) {
    if (!call.built_in) return;  // the function may read a table
  }
  for (const auto& [scan, opaque] : bound->tree.all<resolve::OpaqueScan>()) {
    if (opaque.kind == resolve::OpaqueScan::Kind::special) return;
  }
  report.forbidden((*bound->tree.all<SelectScan>()).second.syntax->keyword,
                   "a dynamic table must read at least one table");
}

}  // namespace dtplan::refresh

#include <set>

#include "refresh/rule.h"

namespace dtplan::refresh {

void refresh_boundary_mixed(const Table& table, Report report) {
  std::set<std::size_t> bare;
  for (const model::Input& input : table.model.inputs) {
    if (input.kind == model::Input::Kind::dynamic_table && !input.boundary) bare.insert(input.index);
  }
  for (const model::Input& input : table.model.inputs) {
    if (input.kind != model::Input::Kind::dynamic_table || !input.boundary || !bare.contains(input.index)) continue;
    report.forbidden(input.span, "one dynamic table is read both through a refresh boundary and without one",
                     input.match);
  }
}

}  // namespace dtplan::refresh

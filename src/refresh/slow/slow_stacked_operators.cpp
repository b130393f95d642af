#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_stacked_operators(const Query& query, Report report) {
  if (!query.is_dynamic_table()) return;
  using enum model::Operator::Kind;
  std::vector<Span> heavy;
  for (const resolve::Step& step : query.bound.operators.steps) {
    const bool is_heavy = step.kind == group || step.kind == distinct || step.kind == window ||
                          step.kind == unpartitioned_window || step.kind == top_per_key;
    if (is_heavy && !step.is_incidental) heavy.push_back(step.span);
  }
  for (const auto& [scan, node] : query.tree.all<resolve::QueryScan>()) {
    if (node.syntax->order_keyword && scan.id != query.tree.root) heavy.push_back(node.syntax->order_keyword);
  }
  if (heavy.size() > 1)
    report.slow(heavy[1], fmt("it has {} groupings, windows or sorts, and each redoes its work when its input changes",
                              heavy.size()));
}

}  // namespace dtplan::refresh

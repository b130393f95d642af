#include "base/text.h"
#include "refresh/rule.h"
#include "resolve/facts/lineage.h"

namespace dtplan::refresh {

void slow_aggregate_not_selected(const Query& query, Report report) {
  if (!query.is_dynamic_table()) return;
  const resolve::Operators& operators = query.bound.operators;
  const resolve::Step& top = operators.steps[operators.outermost()];
  const auto* select = query.tree[top.scan].as<SelectScan>();
  if (top.kind != model::Operator::Kind::group || !select) return;
  const auto stored = resolve::values_in_result(query.bound);
  for (const resolve::ExpressionId key : query.bound.shapes[top.scan].group_keys) {
    if (!stored.contains(query.bound.values[key]))
      report.slow(query.tree[key].span,
                  "a grouping key that is not selected on its own can keep the stored result from being reused");
  }
  for (const auto& [expression, call] : query.calls) {
    // Snowflake stores numeric aggregates even if they are not selected. So check only MIN and MAX, which may be text.
    if (!call.is_aggregate() || (call.name != "MIN" && call.name != "MAX") || expression.block != top.scan) continue;
    if (!stored.contains(query.bound.values[expression]))
      report.slow(call.span(),
                  fmt("{} is not selected on its own, which can keep the stored result from being reused", call.name));
  }
}

}  // namespace dtplan::refresh

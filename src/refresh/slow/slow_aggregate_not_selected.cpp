#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_aggregate_not_selected(const Query& query, Report report) {
  if (!query.is_dynamic_table()) return;
  const resolve::Relation& output = *query.body.output;
  const auto is_stored_grouping = [&](const resolve::Block& block) {
    return block.syntax->group_by && block.grouping_step && query.body.is_outermost(*block.grouping_step);
  };
  for (const resolve::Block& block : query.body.blocks) {
    if (!is_stored_grouping(block)) continue;
    for (const resolve::Column& key : block.group_keys) {
      if (!output.selects(key))
        report.slow(key.span, "a grouping key that is not selected bare can keep the stored result from being reused");
    }
  }
  for (const resolve::Call& call : query.body.calls) {
    // Snowflake stores a numeric aggregate by itself; only MIN and MAX can give text.
    if (!call.is_aggregate || (call.name != "MIN" && call.name != "MAX")) continue;
    if (is_stored_grouping(query.body.blocks[call.block]) && !output.selects({.value = call.result})) {
      report.slow(call.span(),
                  fmt("{} is not selected bare, which can keep the stored result from being reused", call.name));
    }
  }
}

}  // namespace dtplan::refresh

#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_nested_qualify(const Query& query, Report report) {
  if (!query.is_dynamic_table()) return;
  for (const resolve::Block& block : query.body.blocks) {
    if (block.top_per_key_step && !query.body.is_outermost(*block.top_per_key_step)) {
      report.slow(query.body.steps[*block.top_per_key_step].span,
                  "QUALIFY <rank> = 1 takes its fast path only in the outermost SELECT");
    }
  }
}

}  // namespace dtplan::refresh

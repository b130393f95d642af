#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_qualify_keys_not_selected(const Query& query, Report report) {
  if (!query.is_dynamic_table()) return;
  for (const resolve::Block& block : query.body.blocks) {
    if (!block.top_per_key_step || !query.body.is_outermost(*block.top_per_key_step)) continue;
    for (const resolve::Column& key : block.top_per_key_columns) {
      if (!query.body.output->selects(key))
        report.slow(key.span,
                    fmt("QUALIFY ranks by {}, which is not selected, so its fast path is off", describe(key)));
    }
  }
}

}  // namespace dtplan::refresh

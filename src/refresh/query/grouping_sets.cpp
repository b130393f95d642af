#include "refresh/rule.h"

namespace dtplan::refresh {

void grouping_sets(const Query& query, Report report) {
  for (const resolve::Block& block : query.body.blocks) {
    if (!block.syntax->group_by) continue;
    for (const Span keyword : block.syntax->group_by->grouping_sets) {
      report.blocker(keyword, "ROLLUP, CUBE and GROUPING SETS cannot be refreshed incrementally");
    }
  }
}

}  // namespace dtplan::refresh

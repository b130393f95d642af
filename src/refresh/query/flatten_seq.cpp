#include "refresh/rule.h"

namespace dtplan::refresh {

void flatten_seq(const Query& query, Report report) {
  for (const resolve::ColumnUse& use : query.body.column_uses) {
    if (!use.value.is_flatten_seq) continue;
    report.blocker(
        use.span,
        fmt("FLATTEN's SEQ column{} cannot be refreshed incrementally", use.through_star ? ", which `*` selects," : ""),
        use.through_star ? likely : certain);
  }
}

}  // namespace dtplan::refresh

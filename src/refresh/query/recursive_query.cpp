#include "refresh/rule.h"

namespace dtplan::refresh {

void recursive_query(const Query& query, Report report) {
  for (const Span recursion : query.body.recursions)
    report.blocker(recursion, "a recursive CTE cannot be refreshed incrementally");
  for (const resolve::Block& block : query.body.blocks) {
    if (block.syntax->connect_by)
      report.blocker(block.syntax->connect_by, "CONNECT BY cannot be refreshed incrementally");
  }
}

}  // namespace dtplan::refresh

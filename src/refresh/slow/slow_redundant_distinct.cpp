#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_redundant_distinct(const Query& query, Report report) {
  for (const resolve::Block& block : query.body.blocks) {
    if (block.syntax->distinct && !block.output->key.empty() && !block.group_keys.empty()) {
      report.slow(block.syntax->distinct, "DISTINCT costs a second grouping of rows that GROUP BY has made unique");
    }
  }
}

}  // namespace dtplan::refresh

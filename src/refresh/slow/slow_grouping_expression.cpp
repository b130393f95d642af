#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_grouping_expression(const Query& query, Report report) {
  for (const resolve::Block& block : query.body.blocks) {
    for (const resolve::Column& key : block.group_keys) {
      if (!key.value.is_column && key.value.reads_column)
        report.slow(key.span, "grouping by an expression keeps Snowflake from pruning to the changed groups");
    }
  }
}

}  // namespace dtplan::refresh

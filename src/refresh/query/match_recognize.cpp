#include "refresh/rule.h"

namespace dtplan::refresh {

void match_recognize(const Query& query, Report report) {
  for (const ast::TableOperator* applied : query.table_operators) {
    if (applied->kind != ast::TableOperator::Kind::match_recognize) continue;
    report.blocker(applied->keyword, "MATCH_RECOGNIZE is not listed as supported for incremental refresh", likely);
  }
}

}  // namespace dtplan::refresh

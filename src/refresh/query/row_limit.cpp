#include "refresh/rule.h"

namespace dtplan::refresh {

void row_limit(const Query& query, Report report) {
  const auto check = [&](const std::optional<ast::RowLimit>& limit) {
    if (!limit) return;
    report
        .blocker(limit->span, "a row limit (LIMIT, FETCH or TOP) cannot be refreshed incrementally",
                 limit->unlimited || !limit->rows ? likely : certain)
        .subject = "LIMIT";
  };
  for (const ast::Query* node : query.body.queries) check(node->limit);
  for (const resolve::Block& block : query.body.blocks) check(block.syntax->top);
}

}  // namespace dtplan::refresh

#include "refresh/rule.h"

namespace dtplan::refresh {

void udf_subquery(const Query& query, Report report) {
  if (!query.is_function() || query.owner.definition->routine->returns_table) return;
  for (const auto& [expression, subquery] : query.tree.all<resolve::Subquery>()) {
    // A body such as `SELECT x + 1` has no FROM, so it counts as an expression rather than a subquery.
    const bool is_whole_body = query.owner.definition->routine->body_is_query &&
                               expression.id == query.bound.output().as<resolve::ExpressionScan>()->value;
    if (is_whole_body && query.tables.empty()) continue;
    report.blocker(
        subquery.syntax->keyword,
        fmt("the function `{}` holds a subquery, which cannot be refreshed incrementally", query.owner.name.text()));
  }
}

}  // namespace dtplan::refresh

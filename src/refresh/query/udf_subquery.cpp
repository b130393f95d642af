#include "refresh/rule.h"

namespace dtplan::refresh {

void udf_subquery(const Query& query, Report report) {
  if (!query.is_function() || query.owner.definition->routine->returns_table) return;
  for (const ast::Subquery* subquery : query.body.subqueries) {
    // A body that is `SELECT x + 1` is only an expression.
    const bool is_whole_body =
        query.owner.definition->routine->body_is_query && subquery == query.body.subqueries.front();
    if (is_whole_body && query.body.references.empty()) continue;
    report.blocker(subquery->keyword, fmt("the function `{}` holds a subquery, which cannot be refreshed incrementally",
                                          query.owner.name.text()));
  }
}

}  // namespace dtplan::refresh

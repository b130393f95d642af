#include "refresh/rule.h"

namespace dtplan::refresh {

void unknown_column(const Query& query, Report report) {
  for (const resolve::ColumnUse& use : query.body.missing_columns) {
    report.forbidden(use.span, fmt("nothing that the query reads has a column `{}`", use.name), likely).subject =
        use.name;
  }
}

}  // namespace dtplan::refresh

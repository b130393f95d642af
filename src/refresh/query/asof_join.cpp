#include "refresh/rule.h"

namespace dtplan::refresh {

void asof_join(const Query& query, Report report) {
  for (const resolve::Join& join : query.body.joins) {
    if (join.syntax->kind == ast::Join::Kind::asof)
      report.blocker(join.syntax->keyword, "ASOF JOIN cannot be refreshed incrementally");
  }
}

}  // namespace dtplan::refresh

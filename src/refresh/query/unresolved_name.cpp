#include "refresh/rule.h"

namespace dtplan::refresh {

void unresolved_name(const Query& query, Report report) {
  for (const resolve::Read& read : query.bound.operators.reads) {
    if (!read.namesake) continue;
    report.doubt(read.span, fmt("`{}` is assumed to be a table outside the project, but could be the {} `{}`",
                                read.name.text(), catalog::to_string(read.namesake->kind), read.namesake->name.text()));
  }
}

}  // namespace dtplan::refresh

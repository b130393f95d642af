#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_iceberg_v2(const Query& query, Report report) {
  for (const resolve::Read& read : query.bound.operators.reads) {
    const ast::Option* version = read.object ? read.object->option("ICEBERG_VERSION") : nullptr;
    if (version && version->value == "2")
      report.slow(read.span,
                  fmt("`{}` is an Iceberg v2 table, so one changed row makes its whole file count as changed",
                      read.name.text()));
  }
}

}  // namespace dtplan::refresh

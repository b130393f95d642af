#include "refresh/rule.h"

namespace dtplan::refresh {

void mode_aggregate(const Query& query, Report report) {
  for (const resolve::Call& call : query.body.calls) {
    if (call.is(FunctionClass::mode)) report.blocker(call, "cannot be refreshed incrementally");
  }
}

}  // namespace dtplan::refresh

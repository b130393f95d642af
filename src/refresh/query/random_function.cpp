#include "refresh/rule.h"

namespace dtplan::refresh {

void random_function(const Query& query, Report report) {
  for (const resolve::Call& call : query.body.calls) {
    if (!call.is(FunctionClass::random) && !call.is(FunctionClass::volatile_result)) continue;
    report.blocker(call, "gives another result at every refresh",
                   call.is(FunctionClass::random) && !query.is_function() ? certain : likely);
  }
}

}  // namespace dtplan::refresh

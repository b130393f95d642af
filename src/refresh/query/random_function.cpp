#include "refresh/rule.h"

namespace dtplan::refresh {

void random_function(const Query& query, Report report) {
  for (const auto& [expression, call] : query.calls) {
    if (!call.is(FunctionClass::random) && !call.is(FunctionClass::volatile_result)) continue;
    const bool documented =
        call.is(FunctionClass::random) && !query.is_function() && expression.clause != Clause::order_by;
    report.blocker(call, "gives a different result at every refresh", documented ? certain : likely);
  }
}

}  // namespace dtplan::refresh

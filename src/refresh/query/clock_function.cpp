#include "refresh/rule.h"

namespace dtplan::refresh {

void clock_function(const Query& query, Report report) {
  for (const auto& [expression, call] : query.calls) {
    if (!call.is(FunctionClass::clock)) continue;
    const Clause clause = query.clause(expression);
    if (clause != Clause::where) {
      const bool documented = !query.is_function() && (clause == Clause::select_list || clause == Clause::group_by);
      report.blocker(call, fmt("in {} cannot be refreshed incrementally", describe(clause)),
                     documented ? certain : likely);
    } else if (call.name == "SYSDATE" || query.is_function()) {
      report.doubt(call.span(), fmt("it is not documented that a filter may use {}{}", call.name,
                                    query.is_function() ? " through a function" : ""));
    }
  }
}

}  // namespace dtplan::refresh

#include "refresh/rule.h"

namespace dtplan::refresh {

void clock_function(const Query& query, Report report) {
  for (const resolve::Call& call : query.body.calls) {
    if (!call.is(FunctionClass::clock)) continue;
    const Clause clause = query.clause(call);
    if (clause != Clause::filter) {
      const bool documented = !query.is_function() && (clause == Clause::select_list || clause == Clause::group_by);
      report.blocker(call, fmt("in {} cannot be refreshed incrementally", describe(clause)),
                     documented ? certain : likely);
    } else if (call.name == "SYSDATE" || query.is_function()) {
      report.doubt(call.span(), fmt("no source says that a filter may use {}{}", call.name,
                                    query.is_function() ? " through a function" : ""));
    }
  }
}

}  // namespace dtplan::refresh

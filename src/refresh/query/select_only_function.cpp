#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

bool is_select_only(const resolve::Call& call) {
  return call.is(FunctionClass::ai) || call.is(FunctionClass::ai_aggregate) || call.is(FunctionClass::approximate);
}

}  // namespace

void select_only_function(const Query& query, Report report) {
  for (const resolve::Call& call : query.body.calls) {
    const Clause clause = query.clause(call);
    if (!is_select_only(call) || clause == Clause::select_list) continue;
    const bool documented = !query.is_function() && (clause == Clause::filter || clause == Clause::group_by);
    report.blocker(call, fmt("is incremental only in the select list, not in {}", describe(clause)),
                   documented ? certain : likely);
  }
  for (const auto& [index, clause] : query.body.indirect_calls) {
    const resolve::Call& call = query.body.calls[index];
    if (is_select_only(call))
      report.blocker(call, fmt("is incremental only in the select list, and {} uses its result", describe(clause)),
                     likely);
  }
}

}  // namespace dtplan::refresh

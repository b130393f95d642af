#include "refresh/rule.h"

namespace dtplan::refresh {

void any_value(const Query& query, Report report) {
  for (const auto& [expression, call] : query.calls) {
    if (call.is(FunctionClass::any_value)) report.blocker(call, "may pick a different row at every refresh");
  }
}

}  // namespace dtplan::refresh

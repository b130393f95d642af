#include "refresh/rule.h"

namespace dtplan::refresh {

void sequence_value(const Query& query, Report report) {
  for (const resolve::Call& call : query.body.calls) {
    if (call.is(FunctionClass::sequence)) report.blocker(call, "numbers the rows anew at every refresh");
  }
  for (const Span value : query.body.sequence_values) {
    report.blocker(value, "NEXTVAL numbers the rows anew at every refresh").subject = "NEXTVAL";
  }
}

}  // namespace dtplan::refresh

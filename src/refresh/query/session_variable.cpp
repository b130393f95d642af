#include "refresh/rule.h"

namespace dtplan::refresh {

void session_variable(const Query& query, Report report) {
  for (const Span variable : query.body.session_variables) {
    report.forbidden(variable, "a session variable has no value when the table refreshes", likely);
  }
}

}  // namespace dtplan::refresh

#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_nested_aggregate(const Query& query, Report report) {
  if (!query.is_dynamic_table()) return;
  using enum model::Operator::Kind;
  const resolve::Operators& operators = query.bound.operators;
  const resolve::Step& top = operators.steps[operators.outermost()];
  for (const resolve::Step& step : operators.steps) {
    if ((step.kind == group || step.kind == distinct) && &step != &top)
      report.slow(step.span, "this grouping is not the query's last step, so its earlier results cannot be reused");
  }
}

}  // namespace dtplan::refresh

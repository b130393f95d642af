#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_nested_aggregate(const Query& query, Report report) {
  if (!query.is_dynamic_table()) return;
  using enum model::Operator::Kind;
  for (std::uint32_t i = 0; i < query.body.steps.size(); ++i) {
    const resolve::Step& step = query.body.steps[i];
    if ((step.kind == group || step.kind == distinct) && !query.body.is_outermost(i)) {
      report.slow(step.span, "a grouping beneath another operator cannot reuse its stored result");
    }
  }
}

}  // namespace dtplan::refresh

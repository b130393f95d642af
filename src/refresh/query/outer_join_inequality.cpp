#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {

void outer_join_inequality(const Query& query, Report report) {
  using Op = ast::Operation::Kind;
  for (const resolve::Join& join : query.body.joins) {
    if (!join.outer || join.expands_rows) continue;
    std::optional<Confidence> confidence;
    for (const resolve::Condition& condition : join.conditions) {
      if (condition.is(Op::equal)) continue;
      const bool observed = (condition.is_range() || condition.is(Op::not_equal)) && join.links_both_sides(condition) &&
                            !condition.value.side_unknown;
      confidence = std::min(confidence.value_or(likely), observed ? certain : likely);
    }
    if (!confidence) continue;
    report.blocker(join.syntax->keyword, "an outer join on anything but equalities cannot be refreshed incrementally",
                   *confidence);
  }
}

}  // namespace dtplan::refresh

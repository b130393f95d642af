#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_range_join(const Query& query, Report report) {
  for (const resolve::Join& join : query.body.joins) {
    const auto is_range = [&](const resolve::Condition& condition) {
      return condition.is_range() && join.links_both_sides(condition);
    };
    if (!join.expands_rows && std::ranges::any_of(join.conditions, is_range))
      report.slow(join.syntax->keyword, "a join on a range compares each change with many rows of the other side");
  }
}

}  // namespace dtplan::refresh

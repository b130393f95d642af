#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {

void slow_latest_by_max_join(const Query& query, Report report) {
  for (const resolve::Join& join : query.body.joins) {
    if (std::ranges::any_of(join.conditions,
                            [](const resolve::Condition& condition) { return condition.value.equals_maximum; })) {
      report.slow(join.syntax->keyword, "joining to a MAX() to find the latest row rereads both sides");
    }
  }
}

}  // namespace dtplan::refresh

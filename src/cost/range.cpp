#include "cost/range.h"

#include <algorithm>
#include <array>

namespace dtplan::cost {

Range difference(const Range& after, const Range& before) {
  const double expected = after.expected - before.expected;
  const auto [low, high] = std::minmax({after.low - before.low, expected, after.high - before.high});
  return {low, expected, high};
}

std::string_view to_string(Basis basis) {
  return std::array{"measurements", "settings", "guesses"}[static_cast<std::size_t>(basis)];
}

}  // namespace dtplan::cost

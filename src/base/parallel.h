#pragma once

#include <cstddef>
#include <functional>

namespace dtplan {

// Runs work(0) to work(count - 1) on `jobs` threads (0: one for each core), whose stacks are deep enough for input at
// the nesting limit. If any throw, the exception of the lowest index is rethrown, so errors do not depend on timing.
void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

}  // namespace dtplan

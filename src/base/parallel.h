#pragma once

#include <cstddef>
#include <functional>

namespace dtplan {

// Runs `work` on a stack that is deep enough for input at the nesting limit: this thread's if it has one, else a new
// thread's. What it throws is rethrown here.
void with_deep_stack(const std::function<void()>& work);

// `jobs`, or the number of cores for 0, but at least 1 and no more than `useful`.
unsigned at_most(unsigned jobs, std::size_t useful);

// Runs work(0) to work(count - 1) on up to `jobs` threads (0: one for each core), all with deep stacks. If any throw,
// the exception of the lowest index is rethrown, so errors do not depend on timing.
void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

}  // namespace dtplan

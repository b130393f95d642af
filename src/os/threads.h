#pragma once

#include <cstddef>
#include <functional>

namespace dtplan::os {

std::size_t usable_cores();

// How many threads with deep stacks there is room for, if the address space is limited.
std::size_t most_threads();

// Runs `work`, which must not throw, on up to `count` threads with deep stacks, and waits for them. This thread is one
// of them if its stack is deep. Throws std::bad_alloc if there is none.
void run_on_deep_stacks(std::size_t count, std::function<void()> work);

}  // namespace dtplan::os

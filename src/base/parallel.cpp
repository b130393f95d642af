#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "base/cancellation.h"
#include "os/threads.h"

namespace dtplan {
namespace {

constexpr std::size_t largest_batch = 32;

struct Queue {
  const std::function<void(std::size_t)>& work;
  std::size_t count;
  std::size_t batch;  // how many indices a thread takes at once, so that threads seldom share a cache line
  std::stop_token stop = Cancellable::of_this_thread();
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failed_index = 0;
  std::exception_ptr failure;

  void run(std::size_t index) try { work(index); } catch (...) {
    const std::scoped_lock lock(mutex);
    if (failure && index > failed_index) return;
    failure = std::current_exception();
    failed_index = index;
  }

  void drain() {
    const Cancellable inherited(stop);
    for (std::size_t first = 0; !stop.stop_requested() && (first = next.fetch_add(batch)) < count;) {
      for (std::size_t index = first; index < std::min(first + batch, count); ++index) run(index);
    }
  }
};

}  // namespace

unsigned at_most(unsigned jobs, std::size_t useful) {
  if (useful <= 1) return 1;
  return static_cast<unsigned>(std::min<std::size_t>(jobs > 0 ? jobs : os::usable_cores(), useful));
}

void with_deep_stack(const std::function<void()>& work) {
  parallel_for(1, 1, [&](std::size_t) { work(); });
}

void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  if (count == 0) return;
  const std::size_t wanted = std::max<std::size_t>(std::min<std::size_t>(at_most(jobs, count), os::most_threads()), 1);
  Queue queue{.work = work, .count = count, .batch = std::clamp<std::size_t>(count / wanted / 64, 1, largest_batch)};
  os::run_on_deep_stacks(wanted, [&] { queue.drain(); });
  if (queue.stop.stop_requested()) throw Cancelled();
  if (queue.failure) std::rethrow_exception(queue.failure);
}

}  // namespace dtplan

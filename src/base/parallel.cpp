#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <new>
#include <vector>

namespace dtplan {
namespace {

constexpr std::size_t stack_bytes = std::size_t{32} << 20U;

// A thread reserves its stack and 64 MB for its heap. This leaves most of a limited address space to the data.
constexpr std::size_t address_space_per_thread = std::size_t{512} << 20U;

constexpr std::size_t largest_batch = 32;

thread_local bool is_own_thread = false;

bool has_deep_stack() {
  if (is_own_thread) return true;
  rlimit limit{};
  return ::syscall(SYS_gettid) == ::getpid() && getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur >= stack_bytes;
}

std::size_t usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::size_t>(CPU_COUNT(&allowed)) : 1;
}

std::size_t thread_count(std::size_t count, unsigned jobs) {
  std::size_t threads = at_most(jobs, count);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    threads = std::min<std::size_t>(threads, limit.rlim_cur / address_space_per_thread);
  return std::max<std::size_t>(threads, 1);
}

struct Queue {
  const std::function<void(std::size_t)>& work;
  std::size_t count;
  std::size_t batch;  // neighbours go to one thread, so that two seldom write to one cache line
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
    for (std::size_t first = 0; (first = next.fetch_add(batch)) < count;) {
      for (std::size_t index = first; index < std::min(first + batch, count); ++index) run(index);
    }
  }
};

void* start_thread(void* queue) {
  is_own_thread = true;
  static_cast<Queue*>(queue)->drain();
  return nullptr;
}

}  // namespace

unsigned at_most(unsigned jobs, std::size_t useful) {
  if (useful <= 1) return 1;
  return static_cast<unsigned>(std::min<std::size_t>(jobs > 0 ? jobs : usable_cores(), useful));
}

void with_deep_stack(const std::function<void()>& work) {
  parallel_for(1, 1, [&](std::size_t) { work(); });
}

void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  if (count == 0) return;
  const std::size_t wanted = thread_count(count, jobs);
  Queue queue{.work = work, .count = count, .batch = std::clamp<std::size_t>(count / wanted / 64, 1, largest_batch)};
  const bool joins_in = has_deep_stack();

  // std::thread cannot choose its stack size.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  std::vector<pthread_t> threads;
  threads.reserve(wanted);
  while (threads.size() + (joins_in ? 1 : 0) < wanted) {
    pthread_t thread{};
    if (pthread_create(&thread, &attributes, start_thread, &queue) != 0) break;
    threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  if (!joins_in && threads.empty()) throw std::bad_alloc();

  if (joins_in) queue.drain();
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (queue.failure) std::rethrow_exception(queue.failure);
}

}  // namespace dtplan

#include "os/threads.h"

#include <pthread.h>
#include <sys/resource.h>

#ifdef __linux__
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <limits>
#include <new>
#include <thread>
#include <vector>

namespace dtplan::os {
namespace {

// Deep enough for input at the nesting limit.
constexpr std::size_t stack_bytes = std::size_t{32} << 20U;

// A thread reserves its stack and 64 MB for its heap. This leaves most of a limited address space to the data.
constexpr std::size_t address_space_per_thread = std::size_t{512} << 20U;

thread_local bool is_own_thread = false;

bool has_deep_stack() {
  if (is_own_thread) return true;
#ifdef __linux__
  rlimit limit{};
  return ::syscall(SYS_gettid) == ::getpid() && ::getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur >= stack_bytes;
#else
  return false;
#endif
}

void* start_thread(void* work) {
  is_own_thread = true;
  (*static_cast<std::function<void()>*>(work))();
  return nullptr;
}

}  // namespace

std::size_t usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::size_t>(CPU_COUNT(&allowed)) : 1;
#else
  return std::max(std::thread::hardware_concurrency(), 1U);
#endif
}

std::size_t most_threads() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_AS, &limit) != 0) return std::numeric_limits<std::size_t>::max();
  return limit.rlim_cur / address_space_per_thread;
}

void run_on_deep_stacks(std::size_t count, std::function<void()> work) {
  const bool joins_in = has_deep_stack();
  std::vector<pthread_t> threads;
  threads.reserve(count);

  // std::thread cannot choose its stack size.
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, stack_bytes);
  while (threads.size() + (joins_in ? 1 : 0) < count) {
    pthread_t thread{};
    if (::pthread_create(&thread, &attributes, start_thread, &work) != 0) break;
    threads.push_back(thread);
  }
  ::pthread_attr_destroy(&attributes);
  if (!joins_in && threads.empty()) throw std::bad_alloc();

  if (joins_in) work();
  for (const pthread_t thread : threads) ::pthread_join(thread, nullptr);
}

}  // namespace dtplan::os

#include "base/parallel.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace dtplan {
namespace {

constexpr std::size_t stack_bytes = std::size_t{32} << 20U;

struct Queue {
  const std::function<void(std::size_t)>& work;
  std::size_t count;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t failed_index = 0;
  std::exception_ptr failure;
};

void* drain(void* argument) {
  Queue& queue = *static_cast<Queue*>(argument);
  for (std::size_t index = queue.next++; index < queue.count; index = queue.next++) {
    try {
      queue.work(index);
    } catch (...) {
      const std::scoped_lock lock(queue.mutex);
      if (!queue.failure || index < queue.failed_index) {
        queue.failure = std::current_exception();
        queue.failed_index = index;
      }
    }
  }
  return nullptr;
}

}  // namespace

void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  if (jobs == 0) jobs = std::max(1U, std::thread::hardware_concurrency());
  Queue queue{.work = work, .count = count};

  // std::thread cannot choose its stack size.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  std::vector<pthread_t> threads;
  while (threads.size() < std::min<std::size_t>(jobs, count)) {
    pthread_t thread{};
    if (pthread_create(&thread, &attributes, drain, &queue) != 0) break;
    threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);

  if (threads.empty()) drain(&queue);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (queue.failure) std::rethrow_exception(queue.failure);
}

}  // namespace dtplan

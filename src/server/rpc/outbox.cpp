#include "server/rpc/outbox.h"

#include <utility>

namespace dtplan::server {

Outbox::Outbox(Send write)
    : write_(std::move(write)), thread_([this](const std::stop_token& stop) { deliver(stop); }) {}

void Outbox::post(std::string message) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(message));
  wake_.notify_one();
}

void Outbox::close() {
  thread_.request_stop();
  thread_.join();
  if (failure_) std::rethrow_exception(failure_);
}

void Outbox::deliver(const std::stop_token& stop) {
  for (std::unique_lock lock(mutex_); wake_.wait(lock, stop, [&] { return !waiting_.empty(); }); lock.lock()) {
    const std::deque<std::string> messages = std::exchange(waiting_, {});
    lock.unlock();
    if (failure_) continue;
    try {
      for (const std::string& message : messages) write_(message);
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
  }
}

}  // namespace dtplan::server

#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "server/rpc/message.h"

namespace dtplan::server {

// Writes messages in order, on a thread of its own. A client may not read until it has written, so a server that
// waited for a full pipe would wait for ever.
class Outbox {
 public:
  explicit Outbox(Send write);

  void post(std::string message);  // from any thread

  // Waits until all is written. Throws what a write threw.
  void close();

 private:
  void deliver(const std::stop_token& stop);

  Send write_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<std::string> waiting_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace dtplan::server

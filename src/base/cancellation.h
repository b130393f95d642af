#pragma once

#include <exception>
#include <stop_token>

namespace dtplan {

// Thrown to abandon work whose result is no longer wanted.
class Cancelled : public std::exception {};

// While this object exists, a stop request on `token` makes `parallel_for` throw Cancelled, both on this thread and on
// the worker threads that it starts.
class Cancellable {
 public:
  explicit Cancellable(std::stop_token token);
  ~Cancellable();
  Cancellable(const Cancellable&) = delete;
  Cancellable& operator=(const Cancellable&) = delete;

  static const std::stop_token& of_this_thread();

 private:
  std::stop_token outer_;
};

}  // namespace dtplan

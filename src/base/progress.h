#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace dtplan {

// A piece of work that may take long. current_activity() describes the newest one that still exists.
class Activity {
 public:
  // `doing` is a label such as "parsing", and must outlive this object. With no total, no count is shown.
  explicit Activity(std::string_view doing, std::size_t total = 0);
  ~Activity();
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;

  void advance() { done_.fetch_add(1, std::memory_order_relaxed); }  // from any thread
  std::string text() const;                                          // "parsing: 1200 of 5000"

 private:
  std::string_view doing_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

std::optional<std::string> current_activity();

}  // namespace dtplan

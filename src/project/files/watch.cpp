#include "project/files/watch.h"

#include <algorithm>

namespace dtplan::project {
namespace {

// Whether `time` is so recent that another write could get the same timestamp, and so go unnoticed. A time with no
// fraction suggests a file system that counts whole seconds.
bool is_within_a_tick(std::chrono::nanoseconds time) {
  using namespace std::chrono_literals;
  const std::chrono::milliseconds tick = time % 1s == 0s ? 2000ms : 20ms;
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return time > now - tick && time < now + tick;
}

}  // namespace

Watch::Stamp Watch::stamp_of(const std::string& path, bool content) {
  auto status = os::status_of(path);
  if (status && !content) status = os::FileStatus{.kind = status->kind};
  return {content, status};
}

void Watch::add(const std::string& path, bool content) {
  const Stamp stamp = stamp_of(path, content);
  const bool is_fresh = content && stamp.status && is_within_a_tick(stamp.status->changed);
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = stamps_.try_emplace(path, stamp);
  if (!is_new && (entry->second.of_content || !content)) return;
  entry->second = stamp;
  saw_fresh_write_ |= is_fresh;
}

bool Watch::has_changed() const {
  const std::scoped_lock lock(mutex_);
  return saw_fresh_write_ || std::ranges::any_of(stamps_, [](const auto& entry) {
           return stamp_of(entry.first, entry.second.of_content) != entry.second;
         });
}

}  // namespace dtplan::project

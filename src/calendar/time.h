#pragma once

#include <algorithm>
#include <chrono>
#include <expected>
#include <string>
#include <string_view>

namespace dtplan::calendar {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;
using LocalTime = std::chrono::local_time<std::chrono::milliseconds>;

Time now();

inline double seconds_between(Time from, Time to) { return std::chrono::duration<double>(to - from).count(); }

inline Time add_seconds(Time time, double seconds) {
  constexpr double longest = 1e12;  // more could overflow
  return time + std::chrono::round<std::chrono::milliseconds>(
                    std::chrono::duration<double>(std::clamp(seconds, -longest, longest)));
}

// "2026-12-25T09:30:00Z", with milliseconds when there are any.
std::string iso_text(Time time);

// "2026-12-25 09:30 UTC"
std::string short_text(Time time);

// A zone of the tz database. The C++ library has a copy of the database, so the machine needs none.
class Zone {
 public:
  Zone() = default;  // UTC

  // In any letter case. The error is a clause: that there is no such zone, or that the database is missing.
  static std::expected<Zone, std::string> named(std::string_view name);

  // A stretch of time with one offset from UTC.
  struct Stretch {
    std::chrono::seconds offset{};
    Time end;
  };

  Stretch stretch_at(Time time) const;
  Time earliest(LocalTime local) const;  // a skipped time gives the moment of the change

  // Whether clocks go both forward and back in the year after `time`.
  bool observes_daylight_saving(Time time) const;

 private:
  explicit Zone(const std::chrono::time_zone* zone) : zone_(zone) {}

  const std::chrono::time_zone* zone_ = nullptr;
};

}  // namespace dtplan::calendar

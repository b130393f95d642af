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

class ZoneRules;

// A zone of the tz database. The program has a copy of the database, so the machine needs none. A zone's file in the
// folder that TZDIR names takes the place of the copy.
class Zone {
 public:
  Zone() = default;  // UTC

  // Finds a zone by its name in any letter case, or returns a message that there is none. Throws Error if the zone's
  // file is damaged.
  static std::expected<Zone, std::string> named(std::string_view name);

  // A stretch of time with one offset from UTC.
  struct Stretch {
    std::chrono::seconds offset{};
    Time end;
  };

  Stretch stretch_at(Time time) const;
  // The first moment at which clocks show `local`. For a time that the clocks skip, the moment when they jump.
  Time earliest(LocalTime local) const;

  // Whether clocks go both forward and back in the year after `time`.
  bool observes_daylight_saving(Time time) const;

 private:
  explicit Zone(const ZoneRules* rules) : rules_(rules) {}

  const ZoneRules* rules_ = nullptr;
};

}  // namespace dtplan::calendar

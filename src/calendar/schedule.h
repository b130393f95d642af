#pragma once

#include <bitset>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "calendar/time.h"

namespace dtplan::calendar {

// The times that a CRON expression matches.
struct Cron {
  std::bitset<60> minutes;
  std::bitset<24> hours;
  std::bitset<32> days;  // from 1
  std::bitset<13> months;
  std::bitset<7> weekdays;       // from Sunday
  std::bitset<7> last_weekdays;  // `5L`
  bool last_day = false;         // `L`
  bool any_day = false;          // the day field is `*`; if neither it nor the weekday is, matching one is enough
  bool any_weekday = false;
  Zone zone;
  std::string zone_name;
};

// A task's SCHEDULE: an interval, or else a CRON expression.
struct Schedule {
  int interval_seconds = 0;
  std::optional<Cron> cron;
};

struct ScheduleError {
  std::string message;  // a clause: "the hour `24` is not from 0 to 23"
  bool refused = true;  // false when Snowflake may accept it, and only dtplan cannot tell when it runs
};

// The text between the quotes: `5 MINUTES`, `USING CRON 0 9 * * MON-FRI Europe/Paris`.
std::expected<Schedule, ScheduleError> parse_schedule(std::string_view text);

// The first run after `after`; for an interval, that is `after` plus the interval. As in Snowflake, a local time that
// occurs twice runs twice, and one that does not occur is skipped. Null if there is no run in the next nine years.
std::optional<Time> next_run(const Schedule& schedule, Time after);

// These three look at fixed years from 2027, not at the clock, so that the same SQL always gives the same answer.
double runs_per_day(const Schedule& schedule);
double longest_gap_seconds(const Schedule& schedule);
bool observes_daylight_saving(const Zone& zone);

// A schedule as a repeating period (an hour, a day or a week), with each run in seconds from the period's start in UTC.
// It uses the zone's offset in January. For days of the month, the period is the mean time between those days.
struct Pattern {
  double period = 0;
  std::vector<double> runs;  // in order
};

Pattern pattern_of(const Cron& cron);

// Whether the hour field is not every hour, yet includes 1 or 2: the hours that daylight saving repeats or skips.
bool covers_changing_hours(const Cron& cron);

}  // namespace dtplan::calendar

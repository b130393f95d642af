#include "calendar/schedule.h"

#include <algorithm>
#include <cmath>

namespace dtplan::calendar {
namespace {

using namespace std::chrono;

constexpr int minutes_per_day = 1440;
constexpr days search_limit{9 * 366};  // 29 February can be eight years away

// Four years, so that they hold a leap day.
constexpr sys_days reference_start = year(2027) / January / 1;
constexpr sys_days reference_end = year(2031) / January / 1;

bool matches_date(const Cron& cron, local_days midnight) {
  const year_month_day date(midnight);
  if (!cron.months[static_cast<unsigned>(date.month())]) return false;
  const auto day_number = static_cast<unsigned>(date.day());
  const auto last_number = static_cast<unsigned>((date.year() / date.month() / last).day());
  const unsigned weekday_number = weekday(midnight).c_encoding();
  const bool by_day = cron.days[day_number] || (cron.last_day && day_number == last_number);
  const bool by_weekday =
      cron.weekdays[weekday_number] || (cron.last_weekdays[weekday_number] && day_number + 7 > last_number);
  return cron.any_day || cron.any_weekday ? by_day && by_weekday : by_day || by_weekday;
}

// The first matching minute of a day that is not before `from`, or minutes_per_day.
int first_minute_from(const Cron& cron, int from) {
  while (from < minutes_per_day) {
    if (!cron.hours[static_cast<std::size_t>(from / 60)]) {
      from += 60 - from % 60;
    } else if (!cron.minutes[static_cast<std::size_t>(from % 60)]) {
      ++from;
    } else {
      break;
    }
  }
  return from;
}

// The first matching local time in [from, until), ignoring daylight saving.
std::optional<LocalTime> first_match(const Cron& cron, LocalTime from, LocalTime until) {
  const auto start = ceil<minutes>(from);
  for (local_days midnight = floor<days>(start); midnight < until; midnight += days(1)) {
    if (!matches_date(cron, midnight)) continue;
    const int minute = first_minute_from(cron, std::max(0, static_cast<int>((start - midnight).count())));
    if (minute < minutes_per_day && midnight + minutes(minute) < until) return midnight + minutes(minute);
  }
  return std::nullopt;
}

// Searches each period with one UTC offset separately. So when the clocks change, a repeated hour matches twice and a
// skipped hour never matches.
std::optional<Time> next_match(const Cron& cron, Time after) {
  const Time limit = after + search_limit;
  for (Time from = after + milliseconds(1); from < limit;) {
    const Zone::Stretch stretch = cron.zone.stretch_at(from);
    const auto local = [&](Time time) { return LocalTime(time.time_since_epoch() + stretch.offset); };
    if (const auto match = first_match(cron, local(from), local(std::min(stretch.end, limit)))) {
      return Time(match->time_since_epoch() - stretch.offset);
    }
    from = stretch.end;
  }
  return std::nullopt;
}

// The first run, the last run and the longest gap within one day, in minutes, when the clocks do not change that day.
struct Day {
  int first = 0;
  int last = 0;
  int longest_gap = 0;
};

Day day_of(const Cron& cron) {
  Day runs;
  runs.first = runs.last = first_minute_from(cron, 0);
  for (int next = runs.first; next < minutes_per_day; next = first_minute_from(cron, next + 1)) {
    runs.longest_gap = std::max(runs.longest_gap, next - runs.last);
    runs.last = next;
  }
  return runs;
}

double share_of_days(const Cron& cron) {
  double matching_days = 0;
  for (sys_days date = reference_start; date < reference_end; date += days(1)) {
    if (matches_date(cron, local_days(date.time_since_epoch()))) ++matching_days;
  }
  return matching_days / static_cast<double>((reference_end - reference_start).count());
}

}  // namespace

std::optional<Time> next_run(const Schedule& schedule, Time after) {
  return schedule.cron ? next_match(*schedule.cron, after) : after + seconds(schedule.interval_seconds);
}

double runs_per_day(const Schedule& schedule) {
  if (!schedule.cron) return 86400.0 / schedule.interval_seconds;
  const Cron& cron = *schedule.cron;
  return static_cast<double>(cron.minutes.count() * cron.hours.count()) * share_of_days(cron);
}

double longest_gap_seconds(const Schedule& schedule) {
  if (!schedule.cron) return schedule.interval_seconds;
  const Cron& cron = *schedule.cron;
  const Day runs = day_of(cron);
  double longest = 0;
  for (auto run = next_match(cron, reference_start); run && *run < reference_end;) {
    // From a day's first run go straight to its last, unless the clock changes between them.
    const Zone::Stretch stretch = cron.zone.stretch_at(*run);
    const Time local = *run + stretch.offset;
    const Time last_run = *run + minutes(runs.last - runs.first);
    if (local - floor<days>(local) == minutes(runs.first) && last_run < stretch.end) {
      longest = std::max(longest, runs.longest_gap * 60.0);
      run = last_run;
    }
    const auto next = next_match(cron, *run);
    if (next) longest = std::max(longest, seconds_between(*run, *next));
    run = next;
  }
  // No run was followed by another: daylight saving skips every one.
  return longest > 0 ? longest : duration<double>(search_limit).count();
}

Pattern pattern_of(const Cron& cron) {
  constexpr double day_seconds = 86400;
  const double share = share_of_days(cron);
  if (share == 0) return {};
  const bool is_weekly = share < 1 && cron.any_day && cron.months.count() == 12 && cron.last_weekdays.none();
  const bool is_hourly = share == 1 && cron.hours.all();
  Pattern pattern{.period = is_weekly ? 7 * day_seconds : is_hourly ? 3600 : day_seconds / share};
  const auto offset = static_cast<double>(cron.zone.stretch_at(reference_start).offset.count());
  for (unsigned date = 0; date < (is_weekly ? 7U : 1U); ++date) {
    if (is_weekly && !cron.weekdays[date]) continue;
    for (int minute = first_minute_from(cron, 0); minute < (is_hourly ? 60 : minutes_per_day);
         minute = first_minute_from(cron, minute + 1)) {
      const double time = date * day_seconds + minute * 60 - offset;
      pattern.runs.push_back(time - std::floor(time / pattern.period) * pattern.period);
    }
  }
  std::ranges::sort(pattern.runs);
  return pattern;
}

bool observes_daylight_saving(const Zone& zone) { return zone.observes_daylight_saving(reference_start); }

bool covers_changing_hours(const Cron& cron) { return !cron.hours.all() && (cron.hours[1] || cron.hours[2]); }

}  // namespace dtplan::calendar

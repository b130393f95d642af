#include "calendar/time.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::calendar {
namespace {

using namespace std::chrono;

std::string date_and_minute(Time time, char separator) {
  const auto midnight = floor<days>(time);
  const year_month_day date(midnight);
  const auto minute = floor<minutes>(time - midnight).count();
  return fmt("{:04}-{:02}-{:02}{}{:02}:{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
             static_cast<unsigned>(date.day()), separator, minute / 60, minute % 60);
}

const time_zone* find_zone(const tzdb& database, std::string_view name) {
  const auto has_name = [&](const auto& entry) { return equal_ignoring_case(entry.name(), name); };
  if (const auto zone = std::ranges::find_if(database.zones, has_name); zone != database.zones.end()) return &*zone;
  const auto link = std::ranges::find_if(database.links, has_name);
  return link == database.links.end() ? nullptr : database.locate_zone(link->name());
}

}  // namespace

Time now() { return floor<milliseconds>(system_clock::now()); }

std::string iso_text(Time time) {
  const auto within_minute = (time - floor<minutes>(time)).count();
  const std::string fraction = within_minute % 1000 == 0 ? "" : fmt(".{:03}", within_minute % 1000);
  return fmt("{}:{:02}{}Z", date_and_minute(time, 'T'), within_minute / 1000, fraction);
}

std::string short_text(Time time) { return date_and_minute(time, ' ') + " UTC"; }

std::expected<Zone, std::string> Zone::named(std::string_view name) {
  if (equal_ignoring_case(name, "UTC")) return Zone();  // saves reading the database
  const tzdb& database = get_tzdb();
  if (const time_zone* zone = find_zone(database, name)) return Zone(zone);
  // A C++ library built without its own copy, on a machine with none, knows only UTC and GMT.
  if (find_zone(database, "Europe/London") == nullptr) {
    return std::unexpected(
        fmt("`{}` cannot be looked up, because this machine has no time-zone database; install tzdata", name));
  }
  return std::unexpected(fmt("`{}` is not a time zone; use a name such as UTC or America/Los_Angeles", name));
}

Zone::Stretch Zone::stretch_at(Time time) const {
  constexpr sys_seconds far_future = sys_days(year(9999) / 1 / 1);
  if (zone_ == nullptr) return {.end = far_future};
  const sys_info info = zone_->get_info(time);
  return {.offset = info.offset, .end = std::min(info.end, far_future)};
}

Time Zone::earliest(LocalTime local) const {
  return zone_ == nullptr ? Time(local.time_since_epoch()) : zone_->to_sys(local, choose::earliest);
}

bool Zone::observes_daylight_saving(Time time) const {
  bool forward = false;
  bool back = false;
  for (Stretch stretch = stretch_at(time); stretch.end < time + days(380);) {
    const Stretch next = stretch_at(stretch.end);
    forward = forward || next.offset > stretch.offset;
    back = back || next.offset < stretch.offset;
    stretch = next;
  }
  return forward && back;
}

}  // namespace dtplan::calendar

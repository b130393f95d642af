#include "calendar/time.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "base/embedded.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "calendar/zone_rules.h"

namespace dtplan {

std::span<const EmbeddedFile> zone_files();  // made by cmake/EmbedZones.cmake

}  // namespace dtplan

namespace dtplan::calendar {
namespace {

using namespace std::chrono;

constexpr Time far_past = sys_days(year(1) / 1 / 1);
constexpr Time far_future = sys_days(year(9999) / 1 / 1);

std::string date_and_minute(Time time, char separator) {
  const auto midnight = floor<days>(time);
  const year_month_day date(midnight);
  const auto minute = floor<minutes>(time - midnight).count();
  return fmt("{:04}-{:02}-{:02}{}{:02}:{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
             static_cast<unsigned>(date.day()), separator, minute / 60, minute % 60);
}

ZoneRules read_rules(const EmbeddedFile& zone) {
  const char* folder = std::getenv("TZDIR");
  const auto path = std::filesystem::path(folder ? folder : "") / zone.path;
  const bool is_replaced = folder && *folder != '\0' && is_there(path);
  auto rules = is_replaced ? ZoneRules::read(read_file(path)) : ZoneRules::read(zone.text);
  if (!rules) throw Error(fmt("{} is not a time zone's file; replace it, or unset TZDIR", path.string()));
  return std::move(*rules);
}

const ZoneRules& rules_of(const EmbeddedFile& zone) {
  static std::mutex mutex;
  static std::map<std::string_view, ZoneRules> known;
  const std::scoped_lock lock(mutex);
  const auto found = known.find(zone.path);
  return found != known.end() ? found->second : known.emplace(zone.path, read_rules(zone)).first->second;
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
  if (equal_ignoring_case(name, "UTC")) return Zone();
  for (const EmbeddedFile& zone : zone_files()) {
    if (equal_ignoring_case(zone.path, name)) return Zone(&rules_of(zone));
  }
  return std::unexpected(fmt("`{}` is not a time zone; use a name such as UTC or America/Los_Angeles", name));
}

Zone::Stretch Zone::stretch_at(Time time) const {
  if (rules_ == nullptr) return {.end = far_future};
  const Stretch stretch = rules_->stretch_at(std::clamp(time, far_past, far_future));
  return {.offset = stretch.offset, .end = std::min(stretch.end, far_future)};
}

Time Zone::earliest(LocalTime local) const {
  const Time as_utc(local.time_since_epoch());
  for (Time begin = as_utc - days(2);;) {  // more than any offset
    const Stretch stretch = stretch_at(begin);
    const Time time = as_utc - stretch.offset;
    if (time < stretch.end || stretch.end == far_future) return std::max(time, begin);
    begin = stretch.end;
  }
}

bool Zone::observes_daylight_saving(Time time) const {
  bool forward = false;
  bool back = false;
  for (Stretch stretch = stretch_at(time); stretch.end < std::min<Time>(time + days(380), far_future);) {
    const Stretch next = stretch_at(stretch.end);
    forward = forward || next.offset > stretch.offset;
    back = back || next.offset < stretch.offset;
    stretch = next;
  }
  return forward && back;
}

}  // namespace dtplan::calendar

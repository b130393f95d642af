// Durations, and the other values that people type: timestamps, numbers and sizes.
#include <cmath>

#include "base/duration.h"
#include "calendar/timestamp.h"
#include "settings/units.h"
#include "support/target.h"

void dtplan::fuzz::exercise(std::string_view input) {
  if (const auto duration = parse_duration(input)) {
    require(std::isfinite(duration->seconds) && duration->seconds >= 0);
    const auto again = parse_duration(format_duration(std::round(duration->seconds)));
    require(again && again->seconds == std::round(duration->seconds));
  }
  for (const auto order : {calendar::DateOrder::unknown, calendar::DateOrder::day_first}) {
    const auto timestamp = calendar::parse_timestamp(input, {.order = order});
    if (!timestamp) continue;
    const auto again = calendar::parse_timestamp(calendar::iso_text(timestamp->time));
    require(again && again->time == timestamp->time);
  }
  require(std::isfinite(settings::parse_number(input).value_or(0)));
  require(std::isfinite(settings::parse_bytes(input).value_or(0)));
}

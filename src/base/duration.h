#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dtplan {

struct Duration {
  double seconds = 0;
  bool documented_spelling = true;  // false for '5 min' or '1.5 hours', which Snowflake does not say it accepts
};

// "10 minutes", "1 HOUR", "90s", "1 minute, 30 seconds".
std::optional<Duration> parse_duration(std::string_view text);

// In the largest unit that is exact, so that it reads back the same: "10 minutes", "384 seconds".
std::string format_duration(double seconds);

}  // namespace dtplan

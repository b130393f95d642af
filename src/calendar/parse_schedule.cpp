#include <algorithm>
#include <charconv>
#include <cstdint>
#include <vector>

#include "base/text.h"
#include "calendar/names.h"
#include "calendar/schedule.h"

namespace dtplan::calendar {
namespace {

constexpr int shortest_interval = 10;
constexpr int longest_interval = 8 * 86400;

template <typename T>
using Parsed = std::expected<T, ScheduleError>;

std::unexpected<ScheduleError> refuse(std::string message) {
  return std::unexpected(ScheduleError{std::move(message)});
}

// A number that is too large becomes INT32_MAX, which is beyond every range that the callers check.
std::optional<std::int64_t> whole_number(std::string_view text) {
  if (text.empty() || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  std::int32_t value = INT32_MAX;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::optional<int> unit_seconds(const std::string& unit) {
  if (unit == "S" || unit == "SECOND" || unit == "SECONDS") return 1;
  if (unit == "M" || unit == "MINUTE" || unit == "MINUTES") return 60;
  if (unit == "H" || unit == "HOUR" || unit == "HOURS") return 3600;
  return std::nullopt;
}

Parsed<Schedule> parse_interval(std::string_view text) {
  const auto words = split(text.substr(0, text.find_last_not_of(' ') + 1), ' ');
  const auto count = words.size() == 2 ? whole_number(words[0]) : std::nullopt;
  if (!count) return refuse("it is neither a whole number, one space and a unit ('5 MINUTES') nor USING CRON");
  const auto unit = unit_seconds(upper(words[1]));
  if (!unit) return refuse(fmt("`{}` is not a unit of a schedule; it takes SECONDS, MINUTES or HOURS", words[1]));
  if (*count * *unit < shortest_interval) return refuse("the shortest interval is 10 seconds");
  if (*count * *unit > longest_interval) return refuse("the longest interval is 11520 minutes (8 days)");
  return Schedule{.interval_seconds = static_cast<int>(*count * *unit)};
}

struct Field {
  std::string_view name;
  int least = 0;
  int most = 0;
  std::span<const std::string_view> value_names;
};

constexpr Field minute_field{"minute", 0, 59};
constexpr Field hour_field{"hour", 0, 23};
constexpr Field day_field{"day", 1, 31};
constexpr Field month_field{"month", 1, 12, month_names};
constexpr Field weekday_field{"weekday", 0, 6, weekday_names};

Parsed<int> parse_value(std::string_view text, const Field& field) {
  if (const auto index = index_of_name(field.value_names, text)) return field.least + *index;
  const auto value = whole_number(text);
  if (value && *value >= field.least && *value <= field.most) return static_cast<int>(*value);
  const std::string names =
      field.value_names.empty() ? "" : fmt(" or {} to {}", field.value_names.front(), field.value_names.back());
  return refuse(fmt("the {} `{}` is not from {} to {}{}", field.name, text, field.least, field.most, names));
}

// `*`, `5` or `5-9`, perhaps with `/step`, as one bit for each value. `5/step` goes on to the field's end.
Parsed<std::uint64_t> parse_item(std::string_view item, const Field& field) {
  const std::size_t slash = item.find('/');
  const bool stepped = slash != std::string_view::npos;
  const std::int64_t step = stepped ? whole_number(item.substr(slash + 1)).value_or(0) : 1;
  if (step == 0) return refuse(fmt("the step in the {} `{}` is not a positive number", field.name, item));

  const std::string_view range = item.substr(0, slash);
  Parsed<int> first = field.least;
  Parsed<int> last = field.most;
  if (const std::size_t dash = range.find('-'); dash != std::string_view::npos) {
    first = parse_value(range.substr(0, dash), field);
    last = parse_value(range.substr(dash + 1), field);
  } else if (range != "*") {
    first = parse_value(range, field);
    if (!stepped) last = first;
  }
  if (!first || !last) return std::unexpected(first ? last.error() : first.error());
  if (*first > *last) return refuse(fmt("the {} range `{}` runs backwards", field.name, range));

  std::uint64_t bits = 0;
  for (std::int64_t value = *first; value <= *last; value += step) bits |= std::uint64_t{1} << value;
  return bits;
}

Parsed<void> add_day(std::string_view item, Cron& cron) {
  if (!equal_ignoring_case(item, "L")) return parse_item(item, day_field).transform([&](auto b) { cron.days |= b; });
  cron.last_day = true;
  return {};
}

Parsed<void> add_weekday(std::string_view item, Cron& cron) {
  if (equal_ignoring_case(item, "L")) {
    return std::unexpected(ScheduleError{"Snowflake does not document what a bare `L` means as the weekday", false});
  }
  if (item.empty() || upper(item.back()) != 'L') {
    return parse_item(item, weekday_field).transform([&](auto bits) { cron.weekdays |= bits; });
  }
  return parse_value(item.substr(0, item.size() - 1), weekday_field).transform([&](int weekday) {
    cron.last_weekdays.set(static_cast<std::size_t>(weekday));
  });
}

Parsed<void> add_item(std::size_t position, std::string_view item, Cron& cron) {
  switch (position) {
    case 0: return parse_item(item, minute_field).transform([&](auto bits) { cron.minutes |= bits; });
    case 1: return parse_item(item, hour_field).transform([&](auto bits) { cron.hours |= bits; });
    case 2: return add_day(item, cron);
    case 3: return parse_item(item, month_field).transform([&](auto bits) { cron.months |= bits; });
    default: return add_weekday(item, cron);
  }
}

Parsed<Schedule> parse_cron(std::span<const std::string_view> words) {
  if (words.size() == 5 && !Zone::named(words.back()))
    return refuse("the five CRON fields need a time zone after them");
  if (words.size() != 6) {
    return refuse("USING CRON takes five fields (minute, hour, day, month, weekday) and a time zone");
  }
  Cron cron{.any_day = words[2] == "*", .any_weekday = words[4] == "*", .zone_name = std::string(words[5])};
  for (std::size_t position = 0; position < 5; ++position) {
    for (const std::string_view item : split(words[position], ',')) {
      if (const auto added = add_item(position, item, cron); !added) return std::unexpected(added.error());
    }
  }
  // Look for a run before the zone is set. UTC skips no hours, so finding none means a date such as 30 February.
  if (!next_run({.cron = cron}, Time())) return refuse("no date matches its day and month");

  const auto zone = Zone::named(cron.zone_name);
  if (!zone) return refuse(zone.error());
  cron.zone = *zone;
  return Schedule{.cron = std::move(cron)};
}

}  // namespace

std::expected<Schedule, ScheduleError> parse_schedule(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(spaced, is_space, ' ');
  auto words = split(spaced, ' ');
  std::erase(words, "");
  const bool is_cron = words.size() >= 2 && upper(words[0]) == "USING" && upper(words[1]) == "CRON";
  return is_cron ? parse_cron(std::span(words).subspan(2)) : parse_interval(text);
}

}  // namespace dtplan::calendar

#include "calendar/timestamp.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/text.h"
#include "calendar/names.h"

namespace dtplan::calendar {
namespace {

using namespace std::chrono;

constexpr const char* not_a_timestamp = "is not a timestamp such as 2026-08-02 05:13:20 -0800";

class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  char peek() const { return done() ? '\0' : rest_.front(); }
  std::string_view digits() { return take_while(is_digit); }
  std::string_view letters() { return take_while(is_letter); }
  std::string_view date_part() { return is_digit(peek()) ? digits() : letters(); }

  bool take_any(std::string_view characters) {
    if (done() || !characters.contains(rest_.front())) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_word(std::string_view word) {
    if (!equal_ignoring_case(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  // Spreadsheets also write no-break spaces, as before AM.
  void skip_spaces() {
    while (take_any(" \t") || take_word("\u00A0") || take_word("\u202F")) {
    }
  }

 private:
  std::string_view take_while(bool (*accepts)(char)) {
    std::size_t length = 0;
    while (length < rest_.size() && accepts(rest_[length])) ++length;
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  std::string_view rest_;
};

std::int64_t value_of(std::string_view digits) {
  std::int64_t value = 0;
  for (const char digit : digits.substr(0, 18)) value = value * 10 + (digit - '0');
  return value;
}

milliseconds fraction_of(std::string_view digits) {
  std::int64_t value = 0;
  for (std::size_t i = 0; i < 3; ++i) value = value * 10 + (i < digits.size() ? digits[i] - '0' : 0);
  return milliseconds(value);
}

// Seconds with a fraction, or whole seconds, milliseconds, microseconds or nanoseconds. The offset that may follow
// only says how to show the moment.
std::optional<Time> epoch_time(std::string_view text) {
  Cursor cursor(text);
  std::string_view whole = cursor.digits();
  if (whole.size() < 9 || whole.size() > 19) return std::nullopt;
  std::string_view fraction;
  if (cursor.take_any(".")) {
    fraction = cursor.digits();
  } else if (whole.size() > 10 && whole.size() % 3 == 1) {
    fraction = whole.substr(10);
    whole = whole.substr(0, 10);
  }
  if (cursor.take_any(" ")) cursor.digits();
  if (!cursor.done() || whole.size() > 10) return std::nullopt;
  return Time(seconds(value_of(whole)) + fraction_of(fraction));
}

bool is_short_number(std::string_view part) { return !part.empty() && part.size() <= 2 && is_digit(part.front()); }
bool is_year(std::string_view part) { return part.size() == 4 && is_digit(part.front()); }

unsigned month_of(std::string_view part) {
  if (is_short_number(part)) return static_cast<unsigned>(value_of(part));
  return static_cast<unsigned>(index_of_name(month_names, part.substr(0, 3)).value_or(-1) + 1);
}

std::optional<bool> day_comes_first(std::string_view first, std::string_view second, char separator, DateOrder order) {
  if (!is_short_number(first) || !is_short_number(second)) return is_short_number(first);
  if (order != DateOrder::unknown) return order == DateOrder::day_first;
  if (separator == '.' || value_of(first) > 12 || value_of(first) == value_of(second)) return true;
  if (value_of(second) > 12) return false;
  return std::nullopt;
}

std::expected<local_days, std::string> read_date(Cursor& cursor, DateOrder order) {
  std::array<std::string_view, 3> parts;
  parts[0] = cursor.date_part();
  const char separator = cursor.peek();
  for (const std::size_t i : {1U, 2U}) {
    if (!cursor.take_any("-/., ")) return std::unexpected(not_a_timestamp);
    cursor.skip_spaces();
    parts[i] = cursor.date_part();
  }
  if (!is_year(parts[0])) {
    if (!is_year(parts[2]) && !is_short_number(parts[2])) return std::unexpected(not_a_timestamp);
    const auto day_first = day_comes_first(parts[0], parts[1], separator, order);
    if (!day_first) return std::unexpected("is ambiguous: the day or the month could come first");
    parts = *day_first ? std::array{parts[2], parts[1], parts[0]} : std::array{parts[2], parts[0], parts[1]};
  }
  if (!is_short_number(parts[2])) return std::unexpected(not_a_timestamp);
  const auto full_year = static_cast<int>(value_of(parts[0])) + (is_year(parts[0]) ? 0 : 2000);
  const year_month_day date{year(full_year), month(month_of(parts[1])), day(static_cast<unsigned>(value_of(parts[2])))};
  if (!date.ok()) return std::unexpected("is not a day of the calendar");
  return local_days(date);
}

std::optional<milliseconds> read_clock(Cursor& cursor) {
  const std::string_view hour_digits = cursor.digits();
  if (!is_short_number(hour_digits) || !cursor.take_any(":")) return std::nullopt;
  const std::string_view minute = cursor.digits();
  const std::string_view second = cursor.take_any(":") ? cursor.digits() : "00";
  const std::string_view fraction = cursor.take_any(".,") ? cursor.digits() : "";
  if (minute.size() != 2 || second.size() != 2 || value_of(minute) > 59 || value_of(second) > 59) return std::nullopt;

  std::int64_t hour = value_of(hour_digits);
  cursor.skip_spaces();
  if (const bool afternoon = cursor.take_word("PM"); afternoon || cursor.take_word("AM")) {
    if (hour < 1 || hour > 12) return std::nullopt;
    hour = hour % 12 + (afternoon ? 12 : 0);
  }
  if (hour > 23) return std::nullopt;
  return hours(hour) + minutes(value_of(minute)) + seconds(value_of(second)) + fraction_of(fraction);
}

std::optional<minutes> read_offset(Cursor& cursor) {
  const bool names_utc = cursor.take_any("Zz") || cursor.take_word("UTC") || cursor.take_word("GMT");
  if (names_utc && cursor.done()) return minutes(0);
  const int sign = cursor.peek() == '-' ? -1 : 1;
  if (!cursor.take_any("+-")) return std::nullopt;
  std::string_view hour = cursor.digits();
  std::string_view minute = "00";
  if (hour.size() == 4) {
    minute = hour.substr(2);
    hour = hour.substr(0, 2);
  } else if (cursor.take_any(":")) {
    minute = cursor.digits();
  }
  if (!cursor.done() || !is_short_number(hour) || minute.size() != 2) return std::nullopt;
  if (value_of(hour) > 18 || value_of(minute) > 59) return std::nullopt;
  return sign * (hours(value_of(hour)) + minutes(value_of(minute)));
}

// An offset can push a date such as 9999-12-31, which stands for "never", into a year that could not be written back.
Time within_four_digit_years(Time time) {
  return std::clamp<Time>(time, sys_days(year(0) / 1 / 1), sys_days(year(10000) / 1 / 1) - milliseconds(1));
}

}  // namespace

std::expected<Timestamp, std::string> parse_timestamp(std::string_view text, const Conventions& conventions) {
  text = trim(text);
  if (const auto time = epoch_time(text)) return Timestamp{*time};

  Cursor cursor(text);
  const auto date = read_date(cursor, conventions.order);
  if (!date) return std::unexpected(date.error());
  LocalTime local = *date;
  if (!cursor.done()) {
    cursor.take_any("Tt,");
    cursor.skip_spaces();
    const auto clock = read_clock(cursor);
    if (!clock) return std::unexpected(not_a_timestamp);
    local += *clock;
  }
  cursor.skip_spaces();
  if (cursor.done()) return Timestamp{within_four_digit_years(conventions.zone.earliest(local)), false};
  const auto offset = read_offset(cursor);
  if (!offset) return std::unexpected("does not end in an offset from UTC such as -0800 or Z");
  return Timestamp{within_four_digit_years(Time(local.time_since_epoch() - *offset))};
}

}  // namespace dtplan::calendar

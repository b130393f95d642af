#include "base/duration.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/decimal.h"
#include "base/text.h"

namespace dtplan {
namespace {

struct Unit {
  std::string_view name;
  std::string_view abbreviation;
  double seconds;
};

constexpr std::array<Unit, 5> units = {
    {{"week", "wk", 604800}, {"day", "d", 86400}, {"hour", "hr", 3600}, {"minute", "min", 60}, {"second", "sec", 1}}};

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  Duration total;
  double last_unit = 2 * units.front().seconds;
  text = trim(text);
  do {
    if (text.empty() || !is_digit(text.front())) return std::nullopt;
    double amount = 0;
    const char* const first = std::to_address(text.begin());
    const auto [end, error] = read_double(text.substr(0, text.find_first_not_of("0123456789.")), amount);
    if (error != std::errc{}) return std::nullopt;
    text = trim(text.substr(static_cast<std::size_t>(end - first)));

    std::string word = lower(std::string_view(text.begin(), std::ranges::find_if_not(text, is_letter)));
    text = trim(text.substr(word.size()));
    if (word.size() > 2 && word.ends_with('s')) word.pop_back();
    const auto unit = std::ranges::find_if(units, [&](const Unit& candidate) {
      return word == candidate.name || word == candidate.abbreviation || word == candidate.name.substr(0, 1);
    });
    if (unit == units.end()) return std::nullopt;

    if (unit->seconds >= last_unit) return std::nullopt;  // units must get smaller: `1h,4h` is two durations
    last_unit = unit->seconds;

    total.seconds += amount * unit->seconds;
    if (word != unit->name || word == "week" || amount != std::floor(amount)) total.documented_spelling = false;
    if (text.starts_with(',')) text = trim(text.substr(1));
  } while (!text.empty());
  if (total.seconds > 1e12) return std::nullopt;
  return total;
}

std::string format_duration(double seconds) {
  for (const Unit& unit : std::span(units).subspan(1)) {
    if (seconds >= unit.seconds && std::fmod(seconds, unit.seconds) == 0) {
      return counted(static_cast<std::size_t>(seconds / unit.seconds), unit.name);
    }
  }
  return fmt("{:g} seconds", seconds);
}

}  // namespace dtplan

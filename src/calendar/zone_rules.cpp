#include "calendar/zone_rules.h"

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "base/text.h"

namespace dtplan::calendar {
namespace {

using namespace std::chrono;
using Yearly = ZoneRules::Yearly;

struct DamagedZone : std::exception {};

void require_of_zone(bool holds) {
  if (!holds) throw DamagedZone();
}

struct ZoneBytes {
  std::string_view rest;

  std::string_view take(std::size_t count) {
    require_of_zone(count <= rest.size());
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }

  std::uint64_t big_endian(std::size_t count) {
    std::uint64_t value = 0;
    for (const char byte : take(count)) value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  }

  // The changes, the offsets that they choose from, and whatever follows those.
  struct Block {
    std::string_view times, choices, offsets, others;
  };

  Block block(std::size_t time_bytes) {
    require_of_zone(take(20).starts_with("TZif"));
    const auto flags = big_endian(4) + big_endian(4);
    const auto leap_seconds = big_endian(4);
    const auto changes = big_endian(4);
    const auto offsets = big_endian(4);
    const auto letters = big_endian(4);
    return {take(changes * time_bytes), take(changes), take(offsets * 6),
            take(letters + leap_seconds * (time_bytes + 4) + flags)};
  }

  // The functions below read the file's last line, which is a rule such as `PST8PDT,M3.2.0,M11.1.0`.

  bool skip(char mark) { return rest.starts_with(mark) && !take(1).empty(); }

  unsigned number(unsigned least, unsigned most) {
    require_of_zone(!rest.empty() && is_digit(rest.front()));
    unsigned value = 0;
    while (value <= most && !rest.empty() && is_digit(rest.front())) value = value * 10 + (take(1).front() - '0');
    require_of_zone(value >= least && value <= most);
    return value;
  }

  bool abbreviation() {
    if (skip('<')) return !take(rest.find('>')).empty() && skip('>');
    return !take(static_cast<std::size_t>(std::ranges::find_if_not(rest, is_letter) - rest.begin())).empty();
  }

  seconds clock() {
    const bool is_negative = !skip('+') && skip('-');
    seconds time = hours(number(0, 167));
    if (skip(':')) time += minutes(number(0, 59));
    if (skip(':')) time += seconds(number(0, 59));
    return is_negative ? -time : time;
  }

  Yearly change(seconds before, seconds after) {
    Yearly yearly{.offset = after};
    require_of_zone(skip(','));
    if (skip('M')) {
      yearly.month = number(1, 12);
      require_of_zone(skip('.'));
      yearly.week = number(1, 5);
      require_of_zone(skip('.'));
      yearly.day = number(0, 6);
    } else {
      yearly.form = skip('J') ? Yearly::Form::day_without_leap : Yearly::Form::day_from_zero;
      yearly.day = number(0, 365);
    }
    yearly.time = (skip('/') ? clock() : hours(2)) - before;
    return yearly;
  }

  std::vector<Yearly> yearly_changes() {
    require_of_zone(skip('\n'));
    if (!abbreviation()) return {};
    const seconds standard = -clock();
    if (!abbreviation()) return {};
    const seconds daylight = rest.starts_with(',') ? standard + hours(1) : -clock();
    return {change(standard, daylight), change(daylight, standard)};
  }
};

sys_days day_of_change(const Yearly& change, year in) {
  if (change.form == Yearly::Form::weekday_of_month) {
    const year_month of = in / month(change.month);
    return change.week == 5 ? sys_days(of / weekday(change.day)[last])
                            : sys_days(of / weekday(change.day)[change.week]);
  }
  const bool counts_from_zero = change.form == Yearly::Form::day_from_zero || (in.is_leap() && change.day >= 60);
  return sys_days(in / January / 1) + days(change.day) - days(counts_from_zero ? 0 : 1);
}

}  // namespace

std::optional<ZoneRules> ZoneRules::read(std::string_view bytes) try {
  ZoneBytes file{bytes};
  file.block(4);  // skip the older copy of the data, which has 32-bit times
  const ZoneBytes::Block block = file.block(8);
  const auto offset = [&](unsigned char choice) {
    ZoneBytes offsets{block.offsets};
    offsets.take(std::size_t{choice} * 6);
    const seconds value(static_cast<std::int32_t>(offsets.big_endian(4)));
    require_of_zone(abs(value) < hours(26));
    return value;
  };
  ZoneRules rules;
  rules.changes_.push_back({Time::min(), offset(0)});
  ZoneBytes times{block.times};
  for (const char choice : block.choices) {
    constexpr std::int64_t farthest = 100'000'000'000;  // some files start at the Big Bang
    const Time time(seconds(std::clamp(static_cast<std::int64_t>(times.big_endian(8)), -farthest, farthest)));
    require_of_zone(time >= rules.changes_.back().time);
    rules.changes_.push_back({time, offset(static_cast<unsigned char>(choice))});
  }
  rules.yearly_ = file.yearly_changes();
  return rules;
} catch (const DamagedZone&) {
  return std::nullopt;
}

Zone::Stretch ZoneRules::stretch_at(Time time) const {
  const auto next = std::ranges::upper_bound(changes_, time, {}, &Change::time);
  if (next != changes_.end()) return {.offset = std::prev(next)->offset, .end = next->time};
  Zone::Stretch stretch{.offset = changes_.back().offset, .end = Time::max()};
  Time begin = changes_.back().time;
  const year current = year_month_day(floor<days>(time)).year();
  for (year in = current - years(1); in <= current + years(2); ++in) {
    for (const Yearly& change : yearly_) {
      const Time at = day_of_change(change, in) + change.time;
      if (at > time) {
        stretch.end = std::min(stretch.end, at);
      } else if (at >= begin) {
        begin = at;
        stretch.offset = change.offset;
      }
    }
  }
  return stretch;
}

}  // namespace dtplan::calendar

#pragma once

#include <array>
#include <compare>
#include <limits>
#include <span>

namespace dtplan::schedule {

inline constexpr double never = std::numeric_limits<double>::infinity();
inline constexpr double shortest_period = 48;

// The scheduler's periods are 48 * 2^n seconds, and all of them tick at time 0.
double period_below(double lag);         // the longest period that is shorter than `lag`
double period_at_least(double seconds);  // the shortest period of at least `seconds`

// When new data arrives, as up to four cadences, such as every 300 and every 720 seconds. Each cadence also has a load
// just before time 0.
class Loads {
 public:
  void add(double every);  // 0 is continuous
  void add(const Loads& other);

  std::span<const double> cadences() const;  // shortest first; none is a multiple of another
  double shortest() const { return every_.front(); }
  auto operator<=>(const Loads&) const = default;

 private:
  std::array<double, 4> every_ = {never, never, never, never};
};

// Times that repeat every `period` seconds, as those of a CRON schedule do. It does not own them.
struct Timetable {
  double period = 0;
  std::span<const double> phases;  // fractions of the period, in order

  explicit operator bool() const { return !phases.empty(); }
  double mean_gap() const { return phases.empty() ? 0 : period / static_cast<double>(phases.size()); }
  double first_from(double time) const;

  std::partial_ordering operator<=>(const Timetable& other) const;
  bool operator==(const Timetable& other) const { return std::is_eq(*this <=> other); }
};

// A job is due every `interval` seconds, and runs if a load has arrived since its last run. With a timetable, it is due
// only at the first tick at or after each of the timetable's times.
struct Rhythm {
  double interval = shortest_period;
  Loads loads;
  Timetable timetable;

  double spacing() const;  // the usual time between runs
  Rhythm simplified() const;

  double first_tick() const;

  // The tick of the run after the one at `tick`, which took `busy` seconds. Ticks that arrive during a run are dropped.
  double next_tick(double tick, double busy) const;
  auto operator<=>(const Rhythm&) const = default;
};

// The span of time to simulate, after which every rhythm repeats. `fit` adjusts a cadence so that it divides the span:
// in a cycle of 3600 seconds, 710 becomes 720.
struct Cycle {
  double seconds = 0;

  double fit(double cadence) const;
  Rhythm fit(const Rhythm& rhythm) const;
};

// Rhythms slower than this do not take part in a cycle.
inline constexpr double longest_spacing = 64 * 86400.0;

// Chooses a cycle of at most `affordable` seconds, unless that would change some cadence by over 1%.
Cycle choose_cycle(std::span<const Rhythm> rhythms, double affordable);

}  // namespace dtplan::schedule

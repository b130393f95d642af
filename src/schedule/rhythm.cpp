#include "schedule/rhythm.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace dtplan::schedule {
namespace {

// Cadences may be fractional, so this tolerance keeps a rounding error from moving a tick.
constexpr double slack = 1e-7;
constexpr double just_after = 0.5;  // seconds

std::vector<double> distinct_cadences(std::span<const Rhythm> rhythms) {
  std::vector<double> cadences;
  for (const Rhythm& rhythm : rhythms) {
    cadences.push_back(rhythm.interval);
    if (rhythm.timetable) cadences.push_back(rhythm.timetable.period);
    if (rhythm.loads.shortest() > 0) cadences.append_range(rhythm.loads.cadences());
  }
  std::ranges::sort(cadences);
  cadences.erase(std::ranges::unique(cadences).begin(), cadences.end());
  return cadences;
}

double common_multiple(std::span<const double> cadences, double limit) {
  long long multiple = 1;
  for (const double cadence : cadences) {
    if (cadence != std::floor(cadence)) return never;
    multiple = std::lcm(multiple, static_cast<long long>(cadence));
    if (static_cast<double>(multiple) > limit) return never;
  }
  return static_cast<double>(multiple);
}

double stretch(Cycle cycle, std::span<const double> cadences) {
  double worst = 0;
  for (const double cadence : cadences) worst = std::max(worst, std::abs(cycle.fit(cadence) / cadence - 1));
  return worst;
}

}  // namespace

double period_at_least(double seconds) {
  double period = shortest_period;
  while (period < seconds) period *= 2;
  return period;
}

double period_below(double lag) { return std::max(shortest_period, period_at_least(lag) / 2); }

void Loads::add(double every) {
  const auto divides = [](double shorter, double longer) {
    return shorter == 0 || (shorter <= longer && std::fmod(longer, shorter) == 0);
  };
  if (every == never || std::ranges::any_of(cadences(), [&](double known) { return divides(known, every); })) return;
  for (double& known : every_) {
    if (known != never && divides(every, known)) known = never;
  }
  double& longest = *std::ranges::max_element(every_);
  longest = std::min(longest, every);
  std::ranges::sort(every_);
}

void Loads::add(const Loads& other) {
  for (const double every : other.cadences()) add(every);
}

std::span<const double> Loads::cadences() const { return {every_.begin(), std::ranges::find(every_, never)}; }

double Timetable::first_from(double time) const {
  const double turns = std::floor(time / period);
  const auto next = std::ranges::lower_bound(phases, time / period - turns - 1e-9);
  return (turns + (next == phases.end() ? 1 + phases.front() : *next)) * period;
}

std::partial_ordering Timetable::operator<=>(const Timetable& other) const {
  if (period != other.period || phases.data() == other.phases.data()) return period <=> other.period;
  return std::lexicographical_compare_three_way(phases.begin(), phases.end(), other.phases.begin(), other.phases.end());
}

double Rhythm::spacing() const { return std::max({interval, loads.shortest(), timetable.mean_gap()}); }

double Rhythm::first_tick() const {
  if (!timetable) return 0;
  return std::max(0.0, std::ceil(timetable.first_from(just_after - interval) / interval - slack) * interval);
}

Rhythm Rhythm::simplified() const {
  Rhythm simple{.interval = interval, .timetable = timetable};
  // Loads that come at least as often as the job is due count as continuous. The 1% margin allows for a CRON schedule's
  // long-run mean gap differing slightly from one week's.
  const double due_every = std::max(interval, 1.01 * timetable.mean_gap());
  for (const double every : loads.cadences()) {
    if (every <= longest_spacing) simple.loads.add(every <= due_every ? 0 : every);
  }
  return simple;
}

double Rhythm::next_tick(double tick, double busy) const {
  double load = never;
  for (const double every : loads.cadences()) {
    load = std::min(load, every == 0 ? tick : (std::floor(tick / every + slack) + 1) * every);
  }
  if (timetable && load != never) load = timetable.first_from(std::max(load, tick + std::max(busy, just_after)));
  return std::ceil(std::max(load, tick + std::max(interval, busy)) / interval - slack) * interval;
}

double Cycle::fit(double cadence) const {
  return cadence == 0 ? 0 : seconds / std::max(1.0, std::round(seconds / cadence));
}

Rhythm Cycle::fit(const Rhythm& rhythm) const {
  Rhythm fitted{.interval = fit(rhythm.interval), .timetable = {fit(rhythm.timetable.period), rhythm.timetable.phases}};
  for (const double every : rhythm.loads.cadences()) fitted.loads.add(fit(every));
  return fitted;
}

Cycle choose_cycle(std::span<const Rhythm> rhythms, double affordable) {
  constexpr double tolerable_stretch = 0.01;
  constexpr int most_repeats = 64;
  const std::vector<double> cadences = distinct_cadences(rhythms);
  if (cadences.empty()) return {shortest_period};
  const double longest = cadences.back();
  const double exact =
      common_multiple(cadences, std::min(std::max(affordable, longest), most_repeats * longest_spacing));
  if (exact != never) return {exact};

  // A multiple of the longest period keeps the scheduler's ticks exact, so that only loads are stretched.
  double step = longest;
  for (const double cadence : cadences) {
    if (cadence == period_at_least(cadence)) step = cadence;
  }
  Cycle best;
  double best_stretch = never;
  for (int repeats = 1; repeats <= most_repeats; ++repeats) {
    const Cycle cycle{std::round(repeats * longest / step) * step};
    if (cycle.seconds > affordable && best_stretch <= tolerable_stretch) break;
    if (const double stretched = stretch(cycle, cadences); stretched < best_stretch) {
      best = cycle;
      best_stretch = stretched;
    }
  }
  return best;
}

}  // namespace dtplan::schedule

#include "schedule/meter.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dtplan::schedule {
namespace {

constexpr double rounding_error = 1e-5;

// Extends each use by `linger`, and wraps any part past the cycle's end to its start. The order is kept.
std::vector<Use> wrapped(std::span<const Use> uses, double cycle, double linger) {
  std::vector<Use> pieces;
  for (const Use& use : uses) {
    if (const double overflow = use.end + linger - cycle; overflow > 0) {
      pieces.push_back({0, std::min(overflow, cycle), 0, use.weight, use.user});
    }
  }
  pieces.reserve(pieces.size() + uses.size());
  for (const Use& use : uses) {
    pieces.push_back({use.start, std::min(use.end + linger, cycle), use.busy, use.weight, use.user});
  }
  return pieces;
}

std::vector<Stretch> merged(std::span<const Use> pieces) {
  std::vector<Stretch> stretches;
  for (const Use& piece : pieces) {
    if (stretches.empty() || piece.start > stretches.back().end) stretches.push_back({piece.start, piece.end});
    stretches.back().end = std::max(stretches.back().end, piece.end);
  }
  return stretches;
}

double total_length(std::span<const Stretch> stretches) {
  double total = 0;
  for (const Stretch& stretch : stretches) total += stretch.end - stretch.start;
  return total;
}

// Busy time in a stretch is capped both by its length and by the total busy time of its uses.
double busy_seconds(std::span<const Use> uses, std::span<const Stretch> stretches, double cycle) {
  double total = 0;
  double carried = 0;  // busy time that runs past the cycle's end, and so counts at its start
  for (const Use& use : uses) carried += std::min(use.busy, std::max(0.0, use.end - cycle));
  auto use = uses.begin();
  for (const Stretch& stretch : stretches) {
    double work = std::exchange(carried, 0);
    for (; use != uses.end() && use->start <= stretch.end; ++use) work += use->busy;
    total += std::min(work, stretch.end - stretch.start);
  }
  return total;
}

double billed_in_cycle(std::span<const Stretch> awake, double cycle) {
  const bool joined = awake.size() > 1 && awake.front().start == 0 && awake.back().end == cycle;
  double billed = joined ? billed_seconds(awake.front().end + cycle - awake.back().start) : 0;
  for (const Stretch& stretch : joined ? awake.subspan(1, awake.size() - 2) : awake) {
    billed += billed_seconds(stretch.end - stretch.start);
  }
  return std::min(billed, cycle);
}

// Merges each user's overlapping uses, so that the user counts once while several of its runs linger.
std::vector<Use> merged_by_user(std::span<const Use> pieces, std::size_t users) {
  std::vector<Use> holds;
  std::vector<std::size_t> latest(users, pieces.size());
  for (const Use& piece : pieces) {
    std::size_t& index = latest[piece.user];
    if (index >= holds.size() || piece.start > holds[index].end) {
      index = holds.size();
      holds.push_back(piece);
    }
    holds[index].end = std::max(holds[index].end, piece.end);
  }
  return holds;
}

// Splits each second equally among those who keep the cluster awake in it. The shares are in seconds.
std::vector<UserShare> split_time(std::span<const Use> holds, std::size_t users) {
  std::vector<std::pair<double, std::size_t>> ends;
  ends.reserve(holds.size());
  for (std::size_t i = 0; i < holds.size(); ++i) ends.emplace_back(holds[i].end, i);
  std::ranges::stable_sort(ends, {}, [](const auto& end) { return end.first; });

  std::vector<UserShare> shares(users);
  UserShare so_far;  // running totals for a hold of weight 1; a share is their growth during the hold
  std::size_t active = 0;
  double weight = 0;
  const auto cross = [&](double time, const Use& hold, bool starts) {
    if (active > 0) so_far.billed += (time - so_far.covered) / weight;
    if (active == 1) so_far.alone += time - so_far.covered;
    so_far.covered = time;
    const double sign = starts ? -1 : 1;
    shares[hold.user].billed += sign * so_far.billed * hold.weight;
    shares[hold.user].alone += sign * so_far.alone;
    shares[hold.user].covered += sign * so_far.covered;
    active = starts ? active + 1 : active - 1;
    weight = active == 0 ? 0 : weight - sign * hold.weight;
  };
  auto next = holds.begin();
  for (const auto& [time, index] : ends) {
    for (; next != holds.end() && next->start <= time; ++next) cross(next->start, *next, true);
    cross(time, holds[index], false);
  }
  return shares;
}

}  // namespace

double billed_seconds(double running) { return std::max(60.0, std::ceil(running - rounding_error)); }

Reading read_meter(std::vector<Use> uses, std::size_t users, double cycle, double linger) {
  for (Use& use : uses) {
    // A run of no length still wakes the warehouse, and so has a share.
    const double length = std::clamp(use.end - use.start, rounding_error / 2, cycle);
    if (use.start >= cycle) use.start = std::fmod(use.start, cycle);
    use.end = use.start + length;
  }
  if (!std::ranges::is_sorted(uses, {}, &Use::start)) std::ranges::stable_sort(uses, {}, &Use::start);

  const std::vector<Use> holds = merged_by_user(wrapped(uses, cycle, linger), users);
  Reading reading{.users = split_time(holds, users),
                  .awake_stretches = merged(holds),
                  .busy_stretches = merged(wrapped(uses, cycle, 0))};
  const double awake = total_length(reading.awake_stretches);
  reading.awake = std::min(1.0, awake / cycle);
  reading.busy = std::min(reading.awake, busy_seconds(uses, reading.busy_stretches, cycle) / cycle);
  reading.billed = billed_in_cycle(reading.awake_stretches, cycle) / cycle;
  for (UserShare& share : reading.users) {
    const double scale = awake > 0 ? reading.billed / awake : 0;
    share = {std::max(0.0, share.billed) * scale, std::max(0.0, share.alone) * scale, share.covered / cycle};
  }
  return reading;
}

}  // namespace dtplan::schedule

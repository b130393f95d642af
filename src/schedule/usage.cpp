#include "schedule/usage.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace dtplan::schedule {
namespace {

bool has_data(const Rhythm& rhythm) { return !rhythm.loads.cadences().empty(); }

ClusterUsage& cluster_of(Usage& usage, int cluster) {
  const auto index = static_cast<std::size_t>(cluster);
  if (usage.clusters.size() <= index) usage.clusters.resize(index + 1);
  return usage.clusters[index];
}

// `stretch` undoes the scaling that fitted the job's interval to the cycle.
void note_waits(const Run& run, double stretch, JobResult& result) {
  result.peak_lag = std::max(result.peak_lag, (run.tick - run.previous_timestamp) * stretch + run.end - run.tick);
  result.queued = std::max(result.queued, run.queued);
}

double runs_per_second(double runs, Cycle cycle, const Rhythm& rhythm) {
  const double cadence = rhythm.timetable ? rhythm.timetable.period : rhythm.spacing();
  return runs / cycle.seconds * cycle.fit(cadence) / cadence;
}

// Simulates about two runs per job from the first tick, which is the busiest, to see how its queue drains.
void sample_peaks(std::span<const Job> jobs, std::span<const Rhythm> rhythms, std::span<const Capacity> warehouses,
                  std::span<JobResult> results) {
  double rate = 0;
  for (const Rhythm& rhythm : rhythms) rate += 1 / rhythm.spacing();
  const double horizon = std::clamp(static_cast<double>(jobs.size()) / rate, 1.0, longest_spacing);
  run_jobs(jobs, rhythms, warehouses, horizon, [&](const Run& run) { note_waits(run, 1, results[run.job]); });
}

// One sample run of each job, grouped by warehouse. A job competes only with those that run at least as often, since
// the slower ones are absent from most of its ticks.
std::vector<std::vector<Run>> sample_runs(std::span<const Job> jobs, std::span<const Rhythm> rhythms,
                                          std::span<const Capacity> warehouses) {
  std::map<double, std::vector<std::size_t>> by_speed;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (has_data(rhythms[job])) by_speed[period_at_least(rhythms[job].spacing())].push_back(job);
  }
  std::vector<std::vector<Run>> samples(warehouses.size());
  std::vector<Rhythm> playing(jobs.size());
  for (const auto& [speed, members] : by_speed) {
    for (const std::size_t job : members) playing[job] = rhythms[job];
    run_jobs(jobs, playing, warehouses, 0, [&](const Run& run) {
      if (period_at_least(playing[run.job].spacing()) == speed) samples[jobs[run.job].warehouse].push_back(run);
    });
  }
  return samples;
}

// Merges the runs of one tick into a few uses, closing the gaps in which the warehouse stays up anyway.
std::vector<Use> compacted(std::vector<Run>& runs, double linger, std::size_t user) {
  constexpr double negligible_gap = 5;
  std::ranges::stable_sort(runs, {}, &Run::start);
  std::vector<Use> uses;
  for (const Run& run : runs) {
    if (uses.empty() || run.start > uses.back().end + std::max(linger, negligible_gap)) {
      uses.push_back({.start = run.start, .end = run.start, .weight = 0, .user = user});
    }
    Use& use = uses.back();
    use.busy += std::max(0.0, run.end - std::max(run.start, use.end));
    use.end = std::max(use.end, run.end);
    use.weight += run.end - run.start + linger;
  }
  for (Use& use : uses) use.weight = std::max(1.0, use.weight / std::max(1.0, use.end - use.start + linger));
  return uses;
}

// Adds the runs of one rhythm on one cluster as a single user, and returns how many ticks of the cycle have them.
double repeat(std::vector<Run>& runs, const Rhythm& rhythm, double linger, double cycle, ClusterUsage& cluster) {
  const std::vector<Use> pattern = compacted(runs, linger, cluster.users.size());
  auto& members = cluster.users.emplace_back();
  double total = 0;
  for (const Run& run : runs) total += members.emplace_back(run.job, run.end - run.start + linger + 1e-9).part;
  for (auto& member : members) member.part /= total;

  std::vector<double> ticks = {rhythm.first_tick()};
  while (ticks.back() < cycle - 1e-4) ticks.push_back(rhythm.next_tick(ticks.back(), 0));
  ticks.pop_back();
  for (const double tick : ticks) {
    for (Use use : pattern) {
      use.start += tick - runs.front().tick;
      use.end += tick - runs.front().tick;
      cluster.uses.push_back(use);
    }
  }
  return static_cast<double>(ticks.size());
}

Usage repeat_on_warehouse(std::span<const Run> samples, std::span<const Rhythm> rhythms, const Capacity& capacity,
                          std::span<JobResult> results) {
  std::map<std::pair<int, Rhythm>, std::vector<Run>> groups;
  for (const Run& run : samples) groups[{run.cluster, rhythms[run.job]}].push_back(run);
  std::vector<Rhythm> distinct;
  double rate = 0;
  for (const auto& [key, runs] : groups) rate += 1 / distinct.emplace_back(key.second).spacing();

  const Cycle cycle = choose_cycle(distinct, (500 + static_cast<double>(samples.size())) / rate);
  Usage usage{.cycle = cycle.seconds};
  for (auto& [key, runs] : groups) {
    const auto& [cluster, rhythm] = key;
    const double ticks =
        repeat(runs, cycle.fit(rhythm), metered_linger(capacity, cluster), cycle.seconds, cluster_of(usage, cluster));
    for (const Run& run : runs) results[run.job].runs_per_second = runs_per_second(ticks, cycle, rhythm);
  }
  return usage;
}

}  // namespace

double metered_linger(const Capacity& capacity, int cluster) {
  if (cluster > 0) return capacity.scale_in;
  if (capacity.always_on) return 0;
  return capacity.linger == never ? default_auto_suspend : capacity.linger;
}

std::vector<Usage> play_cycle(std::span<const Job> jobs, std::span<const Rhythm> rhythms,
                              std::span<const Capacity> warehouses, Cycle cycle, std::span<JobResult> results) {
  std::vector<Rhythm> fitted;
  fitted.reserve(rhythms.size());
  for (const Rhythm& rhythm : rhythms) fitted.push_back(cycle.fit(rhythm));

  std::vector<Usage> usages(warehouses.size(), {.cycle = cycle.seconds});
  std::vector<double> counts(jobs.size());
  std::vector<std::map<int, std::size_t>> user_on_cluster(jobs.size());
  run_jobs(jobs, fitted, warehouses, cycle.seconds, [&](const Run& run) {
    ClusterUsage& cluster = cluster_of(usages[jobs[run.job].warehouse], run.cluster);
    const auto [user, is_new] = user_on_cluster[run.job].try_emplace(run.cluster, cluster.users.size());
    if (is_new) cluster.users.push_back({{.job = run.job}});
    cluster.uses.push_back({.start = run.start, .end = run.end, .busy = run.end - run.start, .user = user->second});
    note_waits(run, rhythms[run.job].interval / fitted[run.job].interval, results[run.job]);
    ++counts[run.job];
  });
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (counts[job] > 0) results[job].runs_per_second = runs_per_second(counts[job], cycle, rhythms[job]);
  }
  return usages;
}

std::vector<Usage> repeat_samples(std::span<const Job> jobs, std::span<const Rhythm> rhythms,
                                  std::span<const Capacity> warehouses, std::span<JobResult> results) {
  sample_peaks(jobs, rhythms, warehouses, results);
  const std::vector<std::vector<Run>> samples = sample_runs(jobs, rhythms, warehouses);
  std::vector<Usage> usages(warehouses.size());
  for (std::size_t i = 0; i < warehouses.size(); ++i) {
    if (!samples[i].empty()) usages[i] = repeat_on_warehouse(samples[i], rhythms, warehouses[i], results);
  }
  return usages;
}

}  // namespace dtplan::schedule

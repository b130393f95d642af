#include "schedule/simulate.h"

#include <algorithm>

#include "schedule/usage.h"

namespace dtplan::schedule {
namespace {

void add_shares(const ClusterUsage& cluster, const Reading& reading, double scale, bool is_first,
                std::span<JobResult> results) {
  for (std::size_t user = 0; user < cluster.users.size(); ++user) {
    const UserShare& share = reading.users[user];
    const auto& members = cluster.users[user];
    for (const auto& [job, part] : members) {
      results[job].billed += share.billed * part * scale;
      if (members.size() == 1) results[job].alone += share.alone * scale;
      if (is_first) results[job].covered = share.covered;
    }
  }
}

WarehouseResult bill(Usage& usage, const Capacity& capacity, std::span<JobResult> results) {
  WarehouseResult result{.cycle = usage.cycle};
  if (usage.clusters.empty()) return result;
  result.peak_clusters = capacity.min_clusters + static_cast<int>(usage.clusters.size()) - 1;

  // The warehouse stays up for work on any of its clusters.
  ClusterUsage& first = usage.clusters.front();
  for (const ClusterUsage& extra : std::span(usage.clusters).subspan(1)) {
    for (Use use : extra.uses) {
      use.user += first.users.size();
      first.uses.push_back(use);
    }
    first.users.append_range(extra.users);
  }
  for (std::size_t i = 0; i < usage.clusters.size(); ++i) {
    ClusterUsage& cluster = usage.clusters[i];
    Reading reading = read_meter(std::move(cluster.uses), cluster.users.size(), usage.cycle,
                                 metered_linger(capacity, static_cast<int>(i)));
    if (reading.billed == 0) continue;
    // A warehouse that never suspends pays no 60-second minimum; keep_awake adds the rest of its time.
    const double each = capacity.always_on ? reading.busy : capacity.linger == never ? reading.awake : reading.billed;
    const double billed = i > 0 ? reading.billed : capacity.min_clusters * each;
    add_shares(cluster, reading, billed / reading.billed, i == 0, results);
    result.billed += billed;
    if (i > 0) continue;
    result.awake = reading.awake;
    result.busy = reading.busy;
    result.awake_stretches = std::move(reading.awake_stretches);
    result.busy_stretches = std::move(reading.busy_stretches);
  }
  return result;
}

// A job too rare for any cycle is billed as if it woke the warehouse alone, unless that is awake already.
void add_rare_job(const Job& job, const Capacity& capacity, JobResult& result, WarehouseResult& warehouse) {
  result.runs_per_second = 1 / job.rhythm.spacing();
  const double seconds =
      capacity.always_on ? job.execution : billed_seconds(job.execution + metered_linger(capacity, 0));
  const double asleep = 1 - std::min(1.0, std::max(warehouse.awake, warehouse.billed / capacity.min_clusters));
  result.covered = std::min(1.0, seconds * result.runs_per_second);
  result.billed = result.alone = result.covered * asleep * capacity.min_clusters;
  warehouse.awake += result.covered * asleep;
  warehouse.billed += result.billed;
  warehouse.peak_clusters = std::max(warehouse.peak_clusters, capacity.min_clusters);
}

// For a warehouse that never suspends: its jobs share the cost of the time when none of them runs.
void keep_awake(std::span<const std::size_t> jobs, const Capacity& capacity, std::span<JobResult> results,
                WarehouseResult& warehouse) {
  const double unneeded = capacity.always_on ? 0 : capacity.min_clusters * std::max(0.0, 1 - warehouse.awake);
  for (const std::size_t job : jobs) {
    JobResult& result = results[job];
    const double part = warehouse.billed > 0 ? result.billed / warehouse.billed : 1 / static_cast<double>(jobs.size());
    result.billed += unneeded * part;
    if (!capacity.always_on) result.alone = 0;
  }
  warehouse.billed += unneeded;
  warehouse.awake = 1;
  warehouse.peak_clusters = std::max(warehouse.peak_clusters, capacity.min_clusters);
  warehouse.awake_stretches = {{0, warehouse.cycle}};
}

}  // namespace

Simulation simulate(std::span<const Job> jobs, std::span<const Capacity> warehouses, double most_runs) {
  std::vector<Rhythm> rhythms(jobs.size());
  std::vector<Rhythm> playing;
  std::vector<std::vector<std::size_t>> jobs_on(warehouses.size());
  double rate = 0;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    jobs_on[jobs[i].warehouse].push_back(i);
    if (jobs[i].rhythm.spacing() > longest_spacing) continue;
    rhythms[i] = jobs[i].rhythm.simplified();
    if (playing.empty() || playing.back() != rhythms[i]) playing.push_back(rhythms[i]);
    rate += 1 / rhythms[i].spacing();
  }

  Simulation simulation{.jobs = std::vector<JobResult>(jobs.size())};
  const Cycle cycle = choose_cycle(playing, rate > 0 ? most_runs / rate : never);
  std::vector<Usage> usages = cycle.seconds * rate <= most_runs
                                  ? play_cycle(jobs, rhythms, warehouses, cycle, simulation.jobs)
                                  : repeat_samples(jobs, rhythms, warehouses, simulation.jobs);
  for (std::size_t i = 0; i < warehouses.size(); ++i) {
    const Capacity& capacity = warehouses[i];
    WarehouseResult& result = simulation.warehouses.emplace_back(bill(usages[i], capacity, simulation.jobs));
    for (const std::size_t job : jobs_on[i]) {
      const double spacing = jobs[job].rhythm.spacing();
      if (spacing > longest_spacing && spacing != never)
        add_rare_job(jobs[job], capacity, simulation.jobs[job], result);
    }
    if (!jobs_on[i].empty() && (capacity.always_on || capacity.linger == never)) {
      keep_awake(jobs_on[i], capacity, simulation.jobs, result);
    }
  }
  return simulation;
}

}  // namespace dtplan::schedule

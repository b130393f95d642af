#include "cost/scenario.h"

#include <algorithm>

#include "cost/rates.h"
#include "cost/tasks.h"
#include "schedule/meter.h"
#include "schedule/simulate.h"

namespace dtplan::cost {
namespace {

using model::Table;

struct Workload {
  struct Owner {
    std::size_t table = 0;
    bool is_rebuild = false;
  };

  std::vector<schedule::Job> jobs;
  std::vector<Owner> owners;
};

// A replaced table is built when the project runs. A table that must reinitialize is built at its next tick.
schedule::Job rebuild_job(const Problem& problem, const Table& table, const Timing& timing) {
  const double runs_every = *problem.inputs.runs_every;
  schedule::Job job{.warehouse = problem.inputs.build_warehouse_of(table),
                    .rhythm = {.interval = table.replaced_on_every_run ? runs_every : timing.rhythm.interval},
                    .dispatch = timing.dispatch,
                    .compile = timing.compile,
                    .execution = timing.build};
  job.rhythm.loads.add(runs_every);
  return job;
}

Workload workload_of(const Problem& problem, std::span<const Timing> timings) {
  Workload workload;
  workload.jobs.reserve(timings.size());
  workload.owners.reserve(timings.size());
  std::vector<std::optional<std::size_t>> refresh_of(timings.size());
  std::vector<std::optional<std::size_t>> rebuild_of(timings.size());
  const std::vector<schedule::Rhythm> rhythms = rhythms_after_tasks(problem, timings);
  for (const std::size_t index : problem.graph.order) {
    const Table& table = problem.pipeline.tables[index];
    const Timing& timing = timings[index];
    const auto add = [&](schedule::Job job, bool is_rebuild) {
      auto& job_of = is_rebuild ? rebuild_of : refresh_of;
      for (const std::size_t upstream : problem.graph.upstream[index]) {
        if (job_of[upstream] && (is_rebuild || waits_for(timing, timings[upstream])))
          job.after.push_back(*job_of[upstream]);
      }
      job_of[index] = workload.jobs.size();
      workload.jobs.push_back(std::move(job));
      workload.owners.push_back({index, is_rebuild});
    };
    if (timing.runs) {
      add({problem.inputs.warehouse_of(table), rhythms[index], timing.dispatch, timing.compile, timing.execution},
          false);
    }
    if (timing.rebuilt_by_runs && exists(table) && (timing.runs || table.replaced_on_every_run)) {
      add(rebuild_job(problem, table, timing), true);
    }
  }
  return workload;
}

void add_job(const Problem& problem, const Workload& workload, std::size_t job, const schedule::JobResult& simulated,
             Scenario& scenario) {
  const auto [index, is_rebuild] = workload.owners[job];
  const Timing& timing = scenario.timings[index];
  TableResult& result = scenario.tables[index];
  const std::size_t warehouse = workload.jobs[job].warehouse;
  const double all_the_time = scenario.warehouses[warehouse].rate.value_or(0) * hours_per_month;
  const bool at_home = !is_rebuild || warehouse == problem.inputs.warehouse_of(problem.pipeline.tables[index]);
  (at_home ? result.credits : result.credits_elsewhere) += simulated.billed * all_the_time;
  result.removal_saving += simulated.alone * all_the_time;
  if (is_rebuild) return;
  result.refreshes = simulated.runs_per_second * month;
  result.ticks = month / timing.rhythm.interval;
  result.peak_lag = std::max(simulated.peak_lag, timing.rhythm.interval + timing.wait + timing.duration());
  result.queued = simulated.queued;
  result.covered = simulated.covered;
}

// Rows that are overwritten are kept for Time Travel and then fail-safe. Appending overwrites none.
Storage storage_of(const Inputs& inputs, const Table& table, const Timing& timing, double refreshes_per_month) {
  const double active = timing.feed.rows * timing.feed.row_bytes;
  const bool overwrites = timing.rewrites || !timing.feed.append_only;
  double rewritten_per_day =
      overwrites ? timing.work.written * timing.feed.row_bytes * refreshes_per_month * day / month : 0;
  if (timing.rebuilt_by_runs) rewritten_per_day += active * day / *inputs.runs_every;
  const int longest_retention = inputs.account.retention_days(table.transient ? 1 : 90);
  return {active, rewritten_per_day * std::clamp(table.retention_days.value_or(1), 0, longest_retention),
          table.transient || table.stored_outside ? 0 : rewritten_per_day * model::permanent_fail_safe_days};
}

// The tables are created one after another, so each warehouse wakes once.
void add_first_builds(const Problem& problem, std::span<const schedule::Capacity> capacities, Scenario& scenario) {
  std::vector<double> seconds(capacities.size());
  for (std::size_t i = 0; i < scenario.tables.size(); ++i) {
    const Table& table = problem.pipeline.tables[i];
    if (!exists(table)) continue;
    const std::size_t warehouse = problem.inputs.build_warehouse_of(table);
    seconds[warehouse] += scenario.timings[i].build;
    scenario.tables[i].first_build_credits = scenario.timings[i].build *
                                             scenario.warehouses[warehouse].rate.value_or(0) *
                                             capacities[warehouse].min_clusters / 3600;
  }
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    const schedule::Capacity& capacity = capacities[i];
    if (seconds[i] == 0) continue;
    const bool stays_up = capacity.always_on || capacity.linger == schedule::never;
    const double billed = stays_up ? seconds[i] : schedule::billed_seconds(seconds[i] + capacity.linger);
    scenario.first_build_credits += billed * scenario.warehouses[i].rate.value_or(0) * capacity.min_clusters / 3600;
  }
}

}  // namespace

bool exists(const Table& table) {
  return table.state != model::State::dropped && table.outcome.verdict != model::Verdict::rejected;
}

Scenario run_scenario(const Problem& problem, const TimingOptions& options) {
  const Inputs& inputs = problem.inputs;
  Scenario scenario{.timings = time_tables(problem, options)};
  scenario.tables.resize(scenario.timings.size());
  std::vector<schedule::Capacity> capacities;
  capacities.reserve(inputs.warehouses.size());
  for (const Warehouse& warehouse : inputs.warehouses)
    capacities.push_back(warehouse.capacity(options.end, inputs.model));

  Workload workload = workload_of(problem, scenario.timings);
  TaskWork tasks(problem, options.end, scenario, workload.jobs);
  schedule::Simulation simulation = schedule::simulate(workload.jobs, capacities);
  for (std::size_t i = 0; i < capacities.size(); ++i) {
    const auto rate = inputs.warehouses[i].rate(options.end, inputs.account);
    const double credits = simulation.warehouses[i].billed * rate.value_or(0) * hours_per_month;
    scenario.warehouses.push_back({std::move(simulation.warehouses[i]), rate, credits});
    scenario.credits += credits;
  }
  for (std::size_t job = 0; job < workload.owners.size(); ++job)
    add_job(problem, workload, job, simulation.jobs[job], scenario);
  tasks.bill(simulation);

  const double per_tick = cloud_credits_per_tick(inputs.model, options.end);
  for (std::size_t i = 0; i < scenario.tables.size(); ++i) {
    const Table& table = problem.pipeline.tables[i];
    TableResult& result = scenario.tables[i];
    if (exists(table)) result.storage = storage_of(inputs, table, scenario.timings[i], result.refreshes);
    scenario.storage += result.storage;
    scenario.cloud_services += result.ticks * per_tick;
  }
  add_first_builds(problem, capacities, scenario);
  return scenario;
}

}  // namespace dtplan::cost

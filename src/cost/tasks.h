#pragma once

#include "cost/plan.h"
#include "model/tasks.h"

namespace dtplan::cost {

// Sets the cadence of each source that is loaded only by tasks, unless the settings give one.
void take_cadences_from_tasks(const model::Pipeline& pipeline, Inputs& inputs);

// How often tasks refresh each dynamic table, as schedule::propagate_lags takes it.
std::vector<std::optional<double>> refreshes_by_tasks(const model::Pipeline& pipeline, const Inputs& inputs);

// The rhythm of each dynamic table's job, aligned to the CRON task that refreshes the table or loads its sources.
std::vector<schedule::Rhythm> rhythms_after_tasks(const Problem& problem, std::span<const Timing> timings);

// The tasks of one scenario. The timings of its dynamic tables must be known.
class TaskWork {
 public:
  // Appends a job for each task that runs on a warehouse.
  TaskWork(const Problem& problem, End end, Scenario& scenario, std::vector<schedule::Job>& jobs);

  // Fills in the tasks' credits and the storage of the tables that are not dynamic.
  void bill(const schedule::Simulation& simulation);

 private:
  Feed feed_of(const model::Input& input) const;
  void time(std::size_t index);
  bool takes_warehouse(std::size_t index) const;
  double rows_written(const model::Task& task, const model::Task::Write& write, double spacing) const;
  double seconds_for(const model::Task& task, double spacing) const;
  void store();

  const Problem& problem_;
  const model::Tasks& tasks_;
  End end_;
  Scenario& scenario_;
  std::vector<schedule::Rhythm> rhythms_;
  std::vector<std::optional<std::size_t>> jobs_;
};

// Whether a source's storage is part of the totals: a task writes it, or it is a clone.
std::vector<bool> billed_sources(const model::Pipeline& pipeline);

// Whether a dynamic table or a running task reads or writes the source.
std::vector<bool> used_sources(const model::Pipeline& pipeline);

}  // namespace dtplan::cost

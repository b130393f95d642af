#include "cost/tasks.h"

#include <algorithm>
#include <ranges>

#include "cost/prices.h"
#include "cost/rates.h"

namespace dtplan::cost {
namespace {

using model::Task;
using schedule::never;
using WriteKind = Task::Write::Kind;

double tick_of(const Task& task) { return task.every_seconds.value_or(task.trigger_seconds.value_or(never)); }

// Snowflake starts a serverless task at MEDIUM, and resizes it later.
double serverless_scale(const Task& task) {
  return 1U << static_cast<unsigned>(settings::parse_size(task.serverless_size).value_or(settings::Size::medium));
}

// The time between runs whose WHEN condition is true. `spacings` holds the same figure for the parent tasks.
double spacing_of(const Task& task, const Inputs& inputs, std::span<const double> spacings, End end) {
  double data = task.gates.empty() ? 0 : never;
  for (const model::Input& gate : task.gates) {
    const bool is_source = gate.kind == model::Input::Kind::source;
    data = std::min(data, is_source ? source_feed(inputs.sources[gate.index], end, 1).loads.shortest() : 0);
  }
  double spacing = std::max(tick_of(task), data);
  for (const std::size_t parent : task.parents) spacing = std::max(spacing, spacings[parent]);
  return spacing;
}

void take_size(settings::Source& source, const settings::Source& same_rows) {
  if (source.rows || source.bytes) return;
  source.rows = same_rows.rows;
  source.bytes = same_rows.bytes;
}

// Makes `rhythm` follow the task's CRON times. A job starts at the first tick from each time, so the default `interval`
// of one second starts it on time.
schedule::Rhythm at_times_of(const Task& task, schedule::Rhythm rhythm, double interval = 1) {
  if (!task.times || task.times->period > schedule::longest_spacing) return rhythm;
  rhythm.interval = interval;
  rhythm.timetable = {task.times->period, task.times->phases};
  return rhythm;
}

// Finds the CRON task whose times decide when a table gets new rows. There is none if several tasks' times differ.
class Clock {
 public:
  void add(const Task& task) {
    is_mixed_ |= task_ && task_->times != task.times;
    task_ = &task;
  }
  void add(const Clock& other) {
    is_mixed_ |= other.is_mixed_;
    if (other.task_) add(*other.task_);
  }
  const Task* with_cadence(double seconds) const {
    return task_ && !is_mixed_ && task_->times && task_->every_seconds == seconds ? task_ : nullptr;
  }

 private:
  const Task* task_ = nullptr;
  bool is_mixed_ = false;
};

}  // namespace

void take_cadences_from_tasks(const model::Pipeline& pipeline, Inputs& inputs) {
  const model::Tasks& tasks = model::tasks_of(pipeline);
  std::vector<double> spacing(tasks.all.size());
  std::vector<double> slowest(tasks.all.size());
  const std::vector<settings::Source> given = tasks.all.empty() ? std::vector<settings::Source>() : inputs.sources;
  for (const std::size_t index : tasks.flow_order) {
    const Task& task = tasks.all[index];
    if (!task.runs()) continue;
    spacing[index] = spacing_of(task, inputs, spacing, End::expected);
    slowest[index] = spacing_of(task, inputs, slowest, End::low);
    for (const Task::Write& write : task.writes) {
      settings::Source& source = inputs.sources[write.source];
      if (write.origin) {
        take_size(source, inputs.sources[*write.origin]);
        take_size(inputs.sources[*write.origin], source);
      }
      if (tasks.sources[write.source] && tasks.sources[write.source]->piped) continue;
      if (!given[write.source].loads_every_seconds && write.loads()) {
        source.loads_every_seconds = std::min(source.loads_every_seconds.value_or(never), spacing[index]);
        source.loads_at_least_every_seconds =
            std::min(source.loads_at_least_every_seconds.value_or(never), slowest[index]);
      }
      const bool only_appends = write.kind == WriteKind::appends && !write.discards && !write.origin;
      if (!given[write.source].append_only) source.append_only = source.append_only.value_or(true) && only_appends;
    }
  }
}

std::vector<std::optional<double>> refreshes_by_tasks(const model::Pipeline& pipeline, const Inputs& inputs) {
  const auto& tasks = model::tasks_of(pipeline).all;
  std::vector<std::optional<double>> every(pipeline.tables.size());
  std::vector<double> spacings(tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const Task& task = tasks[i];
    if (task.state == model::State::suspended || task.state == model::State::dropped) continue;
    if (task.runs()) spacings[i] = spacing_of(task, inputs, spacings, End::expected);
    // If the task's stream never has data, the table is still checked at each tick but has nothing to refresh.
    const double spacing = !task.runs() ? never : spacings[i] == never ? tick_of(task) : spacings[i];
    for (const std::size_t table : task.refreshes) every[table] = std::min(every[table].value_or(never), spacing);
  }
  return every;
}

std::vector<schedule::Rhythm> rhythms_after_tasks(const Problem& problem, std::span<const Timing> timings) {
  std::vector<schedule::Rhythm> rhythms(std::from_range, timings | std::views::transform(&Timing::rhythm));
  const auto& tasks = model::tasks_of(problem.pipeline).all;
  if (std::ranges::none_of(tasks, [](const Task& task) { return task.times != nullptr; })) return rhythms;
  std::vector<Clock> sources(problem.pipeline.sources.size());
  std::vector<Clock> refreshers(timings.size());
  for (const Task& task : tasks) {
    if (!task.runs()) continue;
    for (const std::size_t table : task.refreshes) refreshers[table].add(task);
    for (const Task::Write& write : task.writes) {
      if (write.loads()) sources[write.source].add(task);
    }
  }
  std::vector<Clock> tables(timings.size());
  for (const std::size_t index : problem.graph.order) {
    schedule::Rhythm& rhythm = rhythms[index];
    if (const schedule::Demand& demand = problem.demands[index]; demand.trigger == schedule::Trigger::orchestrator) {
      tables[index] = refreshers[*demand.cadence_driver];
      if (const Task* task = tables[index].with_cadence(rhythm.interval)) rhythm = at_times_of(*task, rhythm);
      continue;
    }
    for (const model::Input& input : problem.pipeline.tables[index].inputs)
      tables[index].add((input.kind == model::Input::Kind::source ? sources : tables)[input.index]);
    const Task* loader =
        rhythm.loads.cadences().size() == 1 ? tables[index].with_cadence(rhythm.loads.shortest()) : nullptr;
    if (loader) rhythm = at_times_of(*loader, rhythm, rhythm.interval);
  }
  return rhythms;
}

std::vector<bool> billed_sources(const model::Pipeline& pipeline) {
  const model::Tasks& tasks = model::tasks_of(pipeline);
  std::vector<bool> billed(pipeline.sources.size());
  for (const Task& task : tasks.all) {
    for (const Task::Write& write : task.writes)
      billed[write.source] = billed[write.source] || task.state != model::State::dropped;
  }
  for (std::size_t i = 0; i < tasks.sources.size(); ++i) {
    const auto& stored = tasks.sources[i];
    billed[i] = stored && !stored->temporary && (billed[i] || stored->clone_of);
  }
  return billed;
}

std::vector<bool> used_sources(const model::Pipeline& pipeline) {
  std::vector<bool> used(pipeline.sources.size());
  const auto add = [&](std::span<const model::Input> inputs) {
    for (const model::Input& input : inputs) {
      if (input.kind == model::Input::Kind::source) used[input.index] = true;
    }
  };
  for (const model::Table& table : pipeline.tables) add(table.inputs);
  for (const Task& task : model::tasks_of(pipeline).all) {
    if (task.state != model::State::active) continue;
    for (const auto* inputs : {&task.gates, &task.changes, &task.scans}) add(*inputs);
    for (const Task::Write& write : task.writes) used[write.source] = true;
  }
  return used;
}

TaskWork::TaskWork(const Problem& problem, End end, Scenario& scenario, std::vector<schedule::Job>& jobs)
    : problem_(problem),
      tasks_(model::tasks_of(problem.pipeline)),
      end_(end),
      scenario_(scenario),
      rhythms_(tasks_.all.size()),
      jobs_(tasks_.all.size()) {
  scenario.tasks.resize(tasks_.all.size());
  for (std::size_t i = 0; i < tasks_.all.size(); ++i) {
    const Task& task = tasks_.all[i];
    if (!task.runs()) continue;
    time(i);
    if (!takes_warehouse(i) || !scenario.tasks[i].spacing) continue;
    const bool keeps_up = rhythms_[i].interval == tick_of(task);
    schedule::Job job{.warehouse = *task.warehouse,
                      .rhythm = keeps_up ? at_times_of(task, rhythms_[i]) : rhythms_[i],
                      .execution = scenario.tasks[i].seconds};
    for (const std::size_t parent : task.parents) {
      if (jobs_[parent]) job.after.push_back(*jobs_[parent]);
    }
    jobs_[i] = jobs.size();
    jobs.push_back(std::move(job));
  }
}

// Snowflake does not document whether a task resumes its warehouse for a procedure or a SELECT that needs none.
bool TaskWork::takes_warehouse(std::size_t index) const {
  const Task& task = tasks_.all[index];
  return task.warehouse && (task.statements > 0 || task.opaque || problem_.inputs.tasks[index].run_seconds ||
                            (task.may_take_warehouse && end_ == End::high));
}

Feed TaskWork::feed_of(const model::Input& input) const {
  if (input.kind == model::Input::Kind::source)
    return source_feed(problem_.inputs.sources[input.index], end_, problem_.inputs.growth);
  const Timing& timing = scenario_.timings[input.index];
  Feed feed = timing.feed;
  feed.loads = {};
  if (timing.runs) feed.loads.add(timing.rhythm.spacing());
  return feed;
}

// When WHEN is false, the run uses no warehouse, and the child tasks are skipped too.
void TaskWork::time(std::size_t index) {
  const Task& task = tasks_.all[index];
  schedule::Rhythm& rhythm = rhythms_[index];
  rhythm.interval = tick_of(task);
  if (task.gates.empty()) rhythm.loads.add(0);
  for (const model::Input& gate : task.gates) rhythm.loads.add(feed_of(gate).loads);
  double wait = 0;
  for (const std::size_t parent : task.parents) {
    if (!tasks_.all[parent].runs()) continue;
    if (rhythms_[parent].spacing() > rhythm.spacing()) rhythm = rhythms_[parent];
    wait = std::max(wait, scenario_.tasks[parent].peak_lag - task.longest_gap_seconds);
  }
  if (rhythm.spacing() == never) return;
  TaskResult& result = scenario_.tasks[index];
  result.seconds = problem_.inputs.tasks[index].run_seconds.value_or(seconds_for(task, rhythm.spacing()));
  // Ticks that fall during a run are skipped, for the child tasks too.
  const double busy = std::ceil(result.seconds / rhythm.interval) * rhythm.interval;
  result.spacing = std::max(rhythm.spacing(), busy);
  if (busy > rhythm.spacing()) rhythm.interval = busy;
  result.runs = month / *result.spacing;
  result.peak_lag = task.longest_gap_seconds + wait + result.seconds;
}

double TaskWork::rows_written(const Task& task, const Task::Write& write, double spacing) const {
  const settings::Source& known = problem_.inputs.sources[write.source];
  const Feed target = source_feed(known, end_, problem_.inputs.growth);
  if (write.kind == WriteKind::rewrites) return target.rows;
  if (write.kind == WriteKind::metadata) return 0;
  double changes = known.rows_changed_per_day || task.changes.empty() ? target.changes_per_second : 0;
  for (const model::Input& input : task.changes)
    changes += known.rows_changed_per_day ? 0 : feed_of(input).changes_per_second;
  return write.kind == WriteKind::appends ? changes * spacing
                                          : std::min(target.rows, changes * spacing * update_amplification);
}

// Work that dtplan cannot analyse is assumed to read one table of unknown size and write its changes.
double TaskWork::seconds_for(const Task& task, double spacing) const {
  Work work;
  if (task.opaque) {
    const Feed unknown = source_feed({}, end_, problem_.inputs.growth);
    work = {unknown.rows, std::min(unknown.rows, unknown.changes_per_second * spacing * update_amplification)};
  }
  for (const model::Input& input : task.scans) work.read += feed_of(input).rows;
  for (const model::Input& input : task.unloads) work.written += feed_of(input).rows;
  for (const model::Input& input : task.changes) work.read += feed_of(input).changes_per_second * spacing;
  for (const Task::Write& write : task.writes) {
    work.written += rows_written(task, write, spacing);
    if (write.kind == WriteKind::changes) work.read += feed_of({.index = write.source}).rows;
  }
  const Rates rates(problem_.inputs.model, end_);
  const double speed = task.warehouse ? problem_.inputs.warehouses[*task.warehouse].speed() : serverless_scale(task);
  return rates.startup * static_cast<double>(std::max<std::size_t>(task.statements, 1)) +
         (work.read / rates.read + work.written / rates.written) / speed;
}

void TaskWork::bill(const schedule::Simulation& simulation) {
  for (std::size_t i = 0; i < tasks_.all.size(); ++i) {
    const Task& task = tasks_.all[i];
    TaskResult& result = scenario_.tasks[i];
    if (!task.runs()) continue;
    scenario_.cloud_services += month / tick_of(task) * cloud_credits_per_tick(problem_.inputs.model, end_);
    if (jobs_[i]) {
      const schedule::JobResult& job = simulation.jobs[*jobs_[i]];
      result.credits = job.billed * scenario_.warehouses[*task.warehouse].rate.value_or(0) * hours_per_month;
      result.peak_lag += job.queued;
    } else if (!task.warehouse) {
      result.credits =
          result.runs * result.seconds / 3600 * serverless_scale(task) * price_list().serverless_task_credits;
      scenario_.serverless_credits += result.credits;
      scenario_.credits += result.credits;
    }
  }
  store();
}

// Estimates the storage of the tables that are not dynamic. A clone shares its source's storage, so it pays only for
// the rows that are rewritten.
void TaskWork::store() {
  const Inputs& inputs = problem_.inputs;
  std::vector<std::optional<double>> rewritten(tasks_.sources.size());  // rows a day
  std::vector<bool> is_gone(tasks_.sources.size());                     // the table does not exist between runs
  for (std::size_t i = 0; i < tasks_.all.size(); ++i) {
    const auto spacing = scenario_.tasks[i].spacing;
    for (const Task::Write& write : spacing ? std::span(tasks_.all[i].writes) : std::span<const Task::Write>()) {
      double rows = write.kind == WriteKind::appends ? 0 : rows_written(tasks_.all[i], write, *spacing);
      if (write.discards && !write.origin) {  // it removes at most the rows that arrived since the last run
        const Feed held = feed_of({.index = write.source});
        rows = std::max(rows, std::min(held.rows, held.changes_per_second * *spacing));
      }
      is_gone[write.source] = write.leaves_nothing && (is_gone[write.source] || !rewritten[write.source]);
      rewritten[write.source] = rewritten[write.source].value_or(0) + rows * day / *spacing;
    }
  }
  const std::vector<bool> billed = billed_sources(problem_.pipeline);
  scenario_.sources.resize(tasks_.sources.size());
  for (std::size_t i = 0; i < tasks_.sources.size(); ++i) {
    if (!tasks_.sources[i]) continue;
    const model::Stored& stored = *tasks_.sources[i];
    const settings::Source& known = inputs.sources[i];
    const bool takes_size_of_source = stored.clone_of && !known.rows && !known.bytes;
    const Feed feed = feed_of({.index = takes_size_of_source ? *stored.clone_of : i});
    const bool changes_by_itself = !feed.append_only && (!stored.clone_of || known.rows_changed_per_day);
    const double per_day =
        feed.row_bytes * rewritten[i].value_or(changes_by_itself ? feed.changes_per_second * day : 0);
    const int retention = inputs.account.retention_days(stored.retention_days);
    const double whole = is_gone[i] ? 0 : feed.rows * feed.row_bytes;
    Storage& storage = scenario_.sources[i];
    storage = {stored.clone_of ? std::min(whole, per_day * month / day) : whole, per_day * retention,
               per_day * stored.fail_safe_days};
    if (billed[i]) scenario_.storage += storage;
  }
}

}  // namespace dtplan::cost

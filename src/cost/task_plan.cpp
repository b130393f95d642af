#include <algorithm>

#include "base/text.h"
#include "cost/assumptions.h"
#include "cost/tasks.h"

namespace dtplan::cost {
namespace {

using model::Input;
using model::Task;

// How old a source's rows can be when they land, and which graph of tasks loads it last.
struct Delay {
  double seconds = 0;
  double inherited = 0;  // before that graph started
  std::size_t root = 0;
};

using Delays = std::vector<std::optional<Delay>>;

void delay_sources(const model::Tasks& tasks, const Plan& plan, Delays& delays) {
  delays.assign(delays.size(), std::nullopt);
  for (const std::size_t index : tasks.flow_order) {
    const Task& task = tasks.all[index];
    if (!plan.expected.tasks[index].spacing) continue;
    double inherited = 0;
    for (const auto* inputs : {&task.changes, &task.scans}) {
      for (const Input& input : *inputs) {
        if (input.kind == Input::Kind::dynamic_table) {
          const TablePlan& table = plan.tables[input.index];
          inherited = std::max(inherited, table.end_to_end.value_or(table.staleness.value_or(0)));
        } else if (const auto& above = delays[input.index]) {
          inherited = std::max(inherited, above->root == task.root ? above->inherited : above->seconds);
        }
      }
    }
    const Delay own{inherited + plan.expected.tasks[index].peak_lag, inherited, task.root};
    for (const Task::Write& write : task.writes) {
      if (!delays[write.source] || delays[write.source]->seconds < own.seconds) delays[write.source] = own;
    }
  }
}

void delay_tables(const Problem& problem, const Delays& delays, Plan& plan) {
  for (const std::size_t index : problem.graph.order) {
    std::optional<double> longest;
    for (const Input& input : problem.pipeline.tables[index].inputs) {
      if (input.kind == Input::Kind::source) {
        longest = std::max(longest, delays[input.index].transform([](const Delay& delay) { return delay.seconds; }));
      } else if (const TablePlan& above = plan.tables[input.index]; above.end_to_end) {
        longest = std::max(longest, std::optional(*above.end_to_end - *above.staleness));
      }
    }
    TablePlan& table = plan.tables[index];
    if (longest && table.staleness) table.end_to_end = *table.staleness + *longest;
  }
}

}  // namespace

// The second round reaches the tasks that read dynamic tables, and the tables below those.
void add_load_delays(const Problem& problem, Plan& plan) {
  const model::Tasks& tasks = model::tasks_of(problem.pipeline);
  Delays delays(problem.pipeline.sources.size());
  for (int round = 0; round < 2 && !tasks.all.empty(); ++round) {
    delay_sources(tasks, plan, delays);
    delay_tables(problem, delays, plan);
  }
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
  const auto add = [&](std::span<const Input> inputs) {
    for (const Input& input : inputs) {
      if (input.kind == Input::Kind::source) used[input.index] = true;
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

void list_task_assumptions(const Problem& problem, const Plan& plan, std::vector<Assumption>& list) {
  const auto& tasks = model::tasks_of(problem.pipeline).all;
  std::size_t modelled = 0;
  std::size_t unpriced = 0;
  std::size_t resting = 0;
  double range = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const auto& credits = plan.task_credits[i];
    resting += tasks[i].state == model::State::suspended ? 1 : 0;
    unpriced += !credits && tasks[i].state != model::State::dropped ? 1 : 0;
    if (!credits || !plan.expected.tasks[i].spacing || problem.inputs.tasks[i].run_seconds) continue;
    ++modelled;
    range += credits->high - credits->low;
  }
  if (modelled > 0) {
    list.push_back({fmt("the run time of {} comes from row counts", counted(modelled, "task")),
                    "[tasks.NAME] run_seconds", "", range});
    list.push_back({"a CRON schedule's runs are spread evenly, and all schedules start together"});
  }
  if (resting > 0)
    list.push_back(
        {fmt("{} that the project leaves suspended will cost nothing", counted(resting, "task")), "", "", 0, true});
  if (unpriced > 0) {
    list.push_back(
        {fmt("the bill leaves out {}: nothing says how often they run, or at what rate", counted(unpriced, "task")), "",
         "", 0, true});
  }
}

}  // namespace dtplan::cost

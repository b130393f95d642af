#include "cost/load_delays.h"

#include <algorithm>

#include "model/tasks.h"

namespace dtplan::cost {
namespace {

using model::Input;
using model::Task;

class LoadDelays {
 public:
  LoadDelays(const Problem& problem, Plan& plan)
      : pipeline_(problem.pipeline),
        plan_(plan),
        sources_(pipeline_.sources.size()),
        visited_(pipeline_.tables.size()) {}

  // The tasks that load this task's inputs must be added first.
  void add_task(const Task& task, double peak_lag) {
    double inherited = 0;
    for (const auto* inputs : {&task.changes, &task.scans}) {
      for (const Input& input : *inputs) {
        if (input.kind == Input::Kind::dynamic_table) {
          delay_with_upstream(input.index);
          const TablePlan& table = plan_.tables[input.index];
          inherited = std::max(inherited, table.end_to_end.value_or(table.staleness.value_or(0)));
        } else if (const auto& above = sources_[input.index]) {
          inherited = std::max(inherited, above->root == task.root ? above->inherited : above->seconds);
        }
      }
    }
    const Delay own{inherited + peak_lag, inherited, task.root};
    for (const Task::Write& write : task.writes) {
      if (!write.loads()) continue;
      if (!sources_[write.source] || sources_[write.source]->seconds < own.seconds) sources_[write.source] = own;
    }
  }

  void delay_table(std::size_t index) {
    std::optional<double> longest;
    for (const Input& input : pipeline_.tables[index].inputs) {
      if (input.kind == Input::Kind::source) {
        longest = std::max(longest, sources_[input.index].transform([](const Delay& delay) { return delay.seconds; }));
      } else if (const TablePlan& above = plan_.tables[input.index]; above.end_to_end) {
        longest = std::max(longest, std::optional(*above.end_to_end - *above.staleness));
      }
    }
    TablePlan& table = plan_.tables[index];
    if (longest && table.staleness) table.end_to_end = *table.staleness + *longest;
  }

 private:
  // How old a source's rows can be when they land, and which graph of tasks loads it last.
  struct Delay {
    double seconds = 0;
    double inherited = 0;  // the age that they already had when that graph of tasks started
    std::size_t root = 0;
  };

  // Depth first, with an explicit stack because chains may be long.
  void delay_with_upstream(std::size_t start) {
    std::vector<std::pair<std::size_t, std::span<const Input>>> path;
    const auto enter = [&](std::size_t table) {
      if (!visited_[table]) path.emplace_back(table, pipeline_.tables[table].inputs);
      visited_[table] = true;
    };
    for (enter(start); !path.empty();) {
      auto& [table, inputs] = path.back();
      if (inputs.empty()) {
        delay_table(table);
        path.pop_back();
        continue;
      }
      const Input& input = inputs.front();
      inputs = inputs.subspan(1);
      if (input.kind == Input::Kind::dynamic_table) enter(input.index);
    }
  }

  const model::Pipeline& pipeline_;
  Plan& plan_;
  std::vector<std::optional<Delay>> sources_;
  std::vector<bool> visited_;
};

}  // namespace

void add_load_delays(const Problem& problem, Plan& plan) {
  const model::Tasks& tasks = model::tasks_of(problem.pipeline);
  if (tasks.all.empty()) return;
  LoadDelays delays(problem, plan);
  for (const std::size_t index : tasks.flow_order) {
    const TaskResult& result = plan.expected.tasks[index];
    if (result.spacing) delays.add_task(tasks.all[index], result.peak_lag);
  }
  for (const std::size_t index : problem.graph.order) delays.delay_table(index);
}

}  // namespace dtplan::cost

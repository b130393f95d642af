#include "cost/left_out.h"

#include <set>

#include "base/text.h"
#include "cost/assumptions.h"
#include "model/tasks.h"

namespace dtplan::cost {
namespace {

std::string_view why_no_rate(const Warehouse& warehouse) {
  return warehouse.type == Warehouse::Type::adaptive ? "an adaptive warehouse has no published rate"
                                                     : "its kind of warehouse has no published rate at that size";
}

// The objects that are left out for one reason.
struct Omitted {
  std::size_t first = 0;
  std::size_t count = 0;
  std::set<std::string_view> files;

  void add(std::size_t index, const LeftOut& reason) {
    if (count++ == 0) first = index;
    if (reason.at) files.insert(reason.file());
  }

  std::string text(const Name& name, std::string_view why) const {
    constexpr std::size_t most_files = 3;
    std::string places;
    std::size_t named = 0;
    for (auto file = files.begin(); file != files.end() && named < most_files; ++file)
      places.append(named++ == 0 ? " (" : ", ").append(*file);
    if (named < files.size()) places += " and " + counted(files.size() - named, "more file");
    return fmt("`{}`{} is left out of the bill: {}{}{}", name.text(),
               count > 1 ? fmt(", like {} more,", count - 1) : "", why, places, named > 0 ? ")" : "");
  }
};

}  // namespace

std::string LeftOut::text() const { return at ? fmt("{} ({})", why, file()) : std::string(why); }

LeftOut table_left_out(const Problem& problem, const Scenario& scenario, std::size_t index) {
  using enum schedule::Trigger;
  const model::Table& table = problem.pipeline.tables[index];
  const schedule::Demand& demand = problem.demands[index];
  const auto stop_of = [](const model::Table& stopped) {
    return stopped.stopped_at ? stopped.stopped_at : stopped.span;
  };
  if (table.superseded) return {};
  if (demand.trigger == dropped) return {"a script drops it", stop_of(table), true};
  if (table.outcome.verdict == model::Verdict::rejected) return {"Snowflake would reject it", table.span};
  if (demand.trigger == unknown_lag) return {"its lag is not known", table.span};
  if (demand.trigger == unknown_cadence) return {"nothing says how often it is refreshed", table.span};
  if (demand.trigger == suspended) {
    return {
        demand.suspended_by == index ? "a script leaves it suspended" : "a script leaves a table above it suspended",
        stop_of(problem.pipeline.tables[*demand.suspended_by]), true};
  }
  if (demand.trigger == nothing && !is_controller(table.operators))
    return {"its lag is DOWNSTREAM, and no downstream table triggers its refresh", table.span, true};
  const std::size_t warehouse = problem.inputs.warehouse_of(table);
  if (!scenario.timings[index].runs || scenario.warehouses[warehouse].rate) return {};
  if (!table.warehouse) return {"its warehouse is not known", table.span};
  const Span defined = problem.pipeline.warehouses[warehouse].span;
  return {why_no_rate(problem.inputs.warehouses[warehouse]), defined ? defined : table.span};
}

LeftOut task_left_out(const Problem& problem, const Scenario& scenario, std::size_t index) {
  const model::Task& task = model::tasks_of(problem.pipeline).all[index];
  if (task.state == model::State::dropped) return {"a script drops the task", task.stopped_at, true};
  if (task.state == model::State::suspended) return {"the project leaves the task suspended", task.stopped_at, true};
  if (!task.runs()) return {"nothing says how often the task runs", task.span};
  if (!task.warehouse || scenario.warehouses[*task.warehouse].rate) return {};
  return {why_no_rate(problem.inputs.warehouses[*task.warehouse]), task.span};
}

void list_left_out(const Problem& problem, const Plan& plan, std::vector<Assumption>& list) {
  std::map<std::string_view, Omitted> tables;
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    if (const LeftOut reason = table_left_out(problem, plan.expected, i)) tables[reason.why].add(i, reason);
  }
  for (const auto& [why, omitted] : tables) {
    const Name& name = problem.pipeline.tables[omitted.first].name;
    const bool needs_cadence = problem.demands[omitted.first].trigger == schedule::Trigger::unknown_cadence;
    list.push_back({omitted.text(name, why),
                    needs_cadence ? settings_heading("tables", name.text()) + " refreshed_every" : "", name.text(), 0,
                    true});
  }
  std::map<std::string_view, Omitted> tasks;
  for (std::size_t i = 0; i < plan.task_credits.size(); ++i) {
    if (const LeftOut reason = task_left_out(problem, plan.expected, i)) tasks[reason.why].add(i, reason);
  }
  for (const auto& [why, omitted] : tasks) {
    const Name& name = model::tasks_of(problem.pipeline).all[omitted.first].name;
    list.push_back({omitted.text(name, why), "", name.text(), 0, true});
  }
}

}  // namespace dtplan::cost

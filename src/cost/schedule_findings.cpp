#include <algorithm>
#include <map>

#include "base/duration.h"
#include "base/text.h"
#include "cost/assumptions.h"
#include "cost/findings.h"
#include "cost/rounding.h"

namespace dtplan::cost {
namespace {

using model::Table;
using schedule::Trigger;

// Limits the walk upstream, so that the time stays linear for a long chain.
constexpr int farthest = 64;

// The table (this one or an upstream one) whose skipped ticks delay this one.
std::size_t first_to_skip(const Problem& problem, const Scenario& scenario, std::size_t index) {
  for (int step = 0; step < farthest && scenario.timings[index].overload == Overload::upstream; ++step) {
    index = std::ranges::max(problem.graph.upstream[index], {}, [&](std::size_t table) {
      const Timing& timing = scenario.timings[table];
      return timing.period && timing.overload != Overload::none ? timing.rhythm.interval : 0;
    });
  }
  return index;
}

bool is_held_up_by_queue(const Problem& problem, const Scenario& scenario, std::size_t index) {
  const Timing& timing = scenario.timings[index];
  const double without_queue = timing.rhythm.interval + timing.wait + timing.duration();
  return without_queue < problem.demands[index].lag.value_or(0) ||
         scenario.timings[first_to_skip(problem, scenario, index)].overload == Overload::warehouse;
}

// The warehouse on which a table, or one that it waits for, queues longest.
std::size_t crowded_warehouse(const Problem& problem, const Scenario& scenario, std::size_t index) {
  const auto lateness = [&](std::size_t table) {
    return scenario.tables[table].peak_lag - scenario.timings[table].period.value_or(schedule::never);
  };
  std::size_t worst = first_to_skip(problem, scenario, index);
  const bool overloaded = scenario.timings[worst].overload == Overload::warehouse;
  for (int step = 0; step < farthest && !overloaded && !problem.graph.upstream[index].empty(); ++step) {
    index = std::ranges::max(problem.graph.upstream[index], {}, lateness);
    if (scenario.tables[index].queued > scenario.tables[worst].queued) worst = index;
  }
  return problem.inputs.warehouse_of(problem.pipeline.tables[worst]);
}

void find_dead_table(const Problem& problem, std::size_t index, std::vector<Finding>& findings) {
  const Table& table = problem.pipeline.tables[index];
  if (problem.demands[index].trigger != Trigger::nothing || is_controller(table.operators)) return;
  const std::string name = table.name.text();
  const auto& consumers = problem.graph.consumers[index];
  Finding finding = finding_about(table, "downstream-never-refreshes", Severity::warning, table.lag.span,
                                  fmt("`{}` is DOWNSTREAM, but {}, so it never refreshes", name,
                                      consumers.empty() ? "no dynamic table in the project triggers its refresh"
                                                        : "none of its consumers refreshes on a schedule"));
  finding.help =
      fmt("set a time as the TARGET_LAG of this table or of one that reads it; if an orchestrator refreshes it, set {} "
          "refreshed_every",
          settings_heading("tables", name));
  findings.push_back(std::move(finding));
}

void find_manual_upstream(const Problem& problem, std::size_t index, std::vector<Finding>& findings) {
  const Table& table = problem.pipeline.tables[index];
  const auto lag = problem.demands[index].lag;
  for (const model::Input& input : table.inputs) {
    if (!lag || input.kind != model::Input::Kind::dynamic_table || input.boundary) continue;
    const Table& upstream = problem.pipeline.tables[input.index];
    const auto cadence = problem.demands[input.index].cadence;
    if (upstream.state != model::State::manual || cadence.value_or(schedule::never) <= *lag) continue;
    findings.push_back(finding_about(
        table, "manual-upstream", Severity::warning, input.span,
        fmt("`{}` has a lag of {}, but it reads `{}`, which {}", table.name.text(), format_duration(*lag),
            upstream.name.text(),
            cadence ? "is refreshed only every " + format_duration(*cadence) : "the scheduler never refreshes")));
  }
}

// Reports at most 10 late tables for one bottleneck. The rest are listed as affected in the last of those findings.
void find_missed_targets(const Problem& problem, const Plan& plan, std::vector<Finding>& findings) {
  constexpr std::size_t most_for_one_cause = 10;
  struct Cause {
    std::size_t reported = 0;
    std::size_t last = 0;
  };
  std::map<std::pair<bool, std::size_t>, Cause> causes;
  const Scenario& scenario = plan.expected;
  for (const std::size_t index : problem.graph.order) {
    const Table& table = problem.pipeline.tables[index];
    if (plan.tables[index].meets_target != false || problem.demands[index].lag_driver != index) continue;
    const bool queues = is_held_up_by_queue(problem, scenario, index);
    Cause& cause =
        causes[{queues, queues ? crowded_warehouse(problem, scenario, index) : scenario.timings[index].bottleneck}];
    if (++cause.reported > most_for_one_cause) {
      findings[cause.last].affected.push_back(table.name.text());
      continue;
    }
    cause.last = findings.size();
    const bool measured = problem.inputs.tables[scenario.timings[index].bottleneck].refresh_seconds.has_value();
    findings.push_back(finding_about(
        table, "lag-unreachable", measured ? Severity::warning : severity_for(plan.tables[index].basis), table.lag.span,
        fmt("`{}` will lag by up to {}, past its target of {}: {}", table.name.text(),
            rounded_time(scenario.tables[index].peak_lag), format_duration(*problem.demands[index].lag),
            plan.bottlenecks.at(index))));
  }
}

}  // namespace

Finding finding_about(const Table& table, const char* rule, Severity severity, Span option, std::string message) {
  return {.rule = rule,
          .severity = severity,
          .confidence = Confidence::likely,
          .message = std::move(message),
          .object = table.name.text(),
          .span = option ? option : table.span,
          .statement = table.statement};
}

std::string bottleneck_of(const Problem& problem, const Scenario& scenario, std::size_t table) {
  const Timing& timing = scenario.timings[table];
  if (is_held_up_by_queue(problem, scenario, table)) {
    const Warehouse& warehouse = problem.inputs.warehouses[crowded_warehouse(problem, scenario, table)];
    return fmt("refreshes queue on `{}`, which runs {} at a time", warehouse.name,
               warehouse.concurrency * warehouse.max_clusters);
  }
  const std::string slowest = rounded_time(scenario.timings[timing.bottleneck].duration());
  std::string clause = timing.bottleneck == table
                           ? fmt("its own refresh takes {}", slowest)
                           : fmt("it waits for `{}`, whose refresh takes {}",
                                 problem.pipeline.tables[timing.bottleneck].name.text(), slowest);
  if (timing.depth > 1) {
    clause += fmt(", in a chain of {} that takes {}", timing.depth, rounded_time(timing.wait + timing.duration()));
  }
  if (timing.overload != Overload::none) {
    clause += fmt(", so ticks are skipped and it refreshes every {}", rounded_time(timing.rhythm.interval));
  }
  return clause;
}

void find_schedule_problems(const Problem& problem, const Plan& plan, std::vector<Finding>& findings) {
  for (std::size_t index = 0; index < plan.tables.size(); ++index) {
    if (!exists(problem.pipeline.tables[index])) continue;
    find_dead_table(problem, index, findings);
    find_manual_upstream(problem, index, findings);
  }
  find_missed_targets(problem, plan, findings);
}

}  // namespace dtplan::cost

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

#include "base/duration.h"
#include "base/text.h"
#include "cost/ai.h"
#include "cost/findings.h"
#include "cost/rounding.h"
#include "model/tasks.h"

namespace dtplan::cost {
namespace {

using model::Table;

constexpr double nearly_always = 0.99;

// The one table whose lag drives all the refreshes that keep the warehouse awake, if it could otherwise suspend.
std::optional<std::size_t> sole_keeper(const Problem& problem, const Plan& plan, const WarehousePlan& warehouse) {
  constexpr double leaves_no_sleep = 0.9;
  if (warehouse.kept_awake_by.empty()) return std::nullopt;
  const auto driver_of = [&](std::size_t table) {
    return problem.demands[table].lag_driver ? problem.demands[table].lag_driver
                                             : problem.demands[table].cadence_driver;
  };
  const std::size_t dearest = warehouse.kept_awake_by.front();
  if (plan.expected.tables[dearest].covered < leaves_no_sleep) return std::nullopt;
  const bool has_rival = std::ranges::any_of(warehouse.kept_awake_by,
                                             [&](std::size_t table) { return driver_of(table) != driver_of(dearest); });
  return has_rival ? std::nullopt : driver_of(dearest);
}

void find_sleepless_warehouse(const Problem& problem, const Plan& plan, std::size_t index,
                              std::vector<Finding>& findings) {
  const Warehouse& warehouse = problem.inputs.warehouses[index];
  const WarehouseResult& result = plan.expected.warehouses[index];
  const WarehousePlan& planned = plan.warehouses[index];
  if (result.uptime.awake < nearly_always || warehouse.always_on || !result.rate || planned.tables.empty()) return;
  const std::string bill =
      fmt("about {} credits a month, busy {}% of the time", rounded(result.credits), rounded(100 * result.uptime.busy));
  if (warehouse.auto_suspend() == 0) {
    const model::Warehouse& defined = problem.pipeline.warehouses[index];
    const auto option = defined.options.find("AUTO_SUSPEND");
    Finding finding = finding_about(problem.pipeline.tables[planned.tables.front()], "warehouse-never-sleeps",
                                    Severity::warning, option == defined.options.end() ? Span() : option->second.span,
                                    fmt("`{}` never sleeps, because it has no auto-suspend: {}", warehouse.name, bill));
    finding.object = warehouse.name;
    finding.help = "set AUTO_SUSPEND = 60, or set always_on in dtplan.toml if other work needs the warehouse";
    findings.push_back(std::move(finding));
  } else if (const auto keeper = sole_keeper(problem, plan, planned)) {
    const Table& table = problem.pipeline.tables[*keeper];
    const std::size_t dearest = planned.kept_awake_by.front();
    const bool guessed = warehouse.is_guessed() || plan.tables[dearest].guessed_loads;
    findings.push_back(
        finding_about(table, "warehouse-never-sleeps", guessed ? Severity::note : Severity::warning, table.lag.span,
                      fmt("`{}` never sleeps, because `{}` brings it work every {}{}: {}", warehouse.name,
                          table.name.text(), rounded_time(plan.expected.timings[dearest].spacing()),
                          plan.tables[dearest].guessed_loads ? " if its sources change that often" : "", bill)));
  }
}

void find_rewritten_storage(const Problem& problem, const Plan& plan, std::size_t index,
                            std::vector<Finding>& findings) {
  constexpr double notable_multiple = 10;
  constexpr double notable_bytes = 250 * gigabyte;
  const Table& table = problem.pipeline.tables[index];
  const TableResult& result = plan.expected.tables[index];
  const Storage& storage = result.storage;
  const TablePlan& planned = plan.tables[index];
  // If both size and cadence are guesses, this finding would only repeat that the table is FULL.
  if (table.outcome.verdict != model::Verdict::full || (planned.size_basis == Basis::guesses && planned.guessed_loads))
    return;
  if (storage.total() < std::max(notable_bytes, notable_multiple * storage.active)) return;
  findings.push_back(finding_about(
      table, "full-refresh-storage", severity_for(planned.guessed_loads ? Basis::guesses : planned.size_basis),
      table.mode_span,
      fmt("`{}` rewrites its {} about {} times a day, so with Time Travel{} it stores {}, about {} a month",
          table.name.text(), rounded_bytes(storage.active), rounded(result.refreshes * day / month),
          table.transient ? "" : " and fail-safe", rounded_bytes(storage.total()),
          rounded_money(storage.total() / terabyte * problem.inputs.storage_price()))));
}

void find_eager_table(const Problem& problem, const Plan& plan, std::size_t index, std::vector<Finding>& findings) {
  const Table& table = problem.pipeline.tables[index];
  const Timing& timing = plan.expected.timings[index];
  if (!timing.period || problem.demands[index].lag_driver != index) return;
  double asked = schedule::never;
  for (const std::size_t consumer : problem.graph.consumers[index]) {
    if (problem.demands[consumer].trigger == schedule::Trigger::unknown_lag) return;
    asked = std::min(asked, problem.demands[consumer].lag.value_or(schedule::never));
  }
  if (asked == schedule::never) return;
  const double needed = std::min(asked, problem.inputs.tables[index].needed_lag_seconds.value_or(asked));
  const double times = schedule::period_below(needed) / timing.rhythm.spacing();
  if (times < 1.5 || needed <= table.lag.seconds) return;
  findings.push_back(finding_about(
      table, "refreshes-more-than-needed", Severity::note, table.lag.span,
      fmt("`{}` has a lag of {}, but no consumer needs less than {}, so it refreshes {} times as often as they need",
          table.name.text(), format_duration(table.lag.seconds), format_duration(needed), rounded(times))));
}

void find_exceeded_budget(const Problem& problem, const Plan& plan, const settings::Budget& budget,
                          std::vector<Finding>& findings) {
  if (!exceeds(plan, budget)) return;
  Finding finding{.rule = "budget-exceeded", .severity = Severity::error, .confidence = Confidence::likely};
  std::string_view kind;
  double most = -1;
  const auto consider = [&](std::string_view its_kind, const auto& object, double credits) {
    if (credits <= most) return;
    std::tie(kind, most) = std::pair(its_kind, credits);
    std::tie(finding.object, finding.span, finding.statement) =
        std::tuple(object.name.text(), object.span, object.statement);
  };
  for (const auto& [table, result] : std::views::zip(problem.pipeline.tables, plan.expected.tables))
    consider("table", table, result.credits);
  for (const auto& [task, result] : std::views::zip(model::tasks_of(problem.pipeline).all, plan.expected.tasks))
    consider("task", task, result.credits);
  const Range& credits = plan.totals.credits;
  const auto& allowed = *budget.credits_per_month;
  finding.message =
      fmt("the plan comes to about {} credits a month ({} to {}), {} over the budget of {:.10g} at {}; the most "
          "expensive {} is `{}`, at {}",
          rounded(credits.expected), rounded(credits.low), rounded(credits.high),
          rounded(credits.expected - allowed.value), allowed.value, allowed.place, kind, finding.object, rounded(most));
  findings.push_back(std::move(finding));
}

}  // namespace

bool exceeds(const Plan& plan, const settings::Budget& budget) {
  return budget.credits_per_month && plan.totals.credits.expected > budget.credits_per_month->value + 1e-6;
}

void find_waste(const Problem& problem, const Plan& plan, const settings::Budget& budget,
                std::vector<Finding>& findings) {
  for (std::size_t i = 0; i < problem.pipeline.warehouses.size(); ++i)
    find_sleepless_warehouse(problem, plan, i, findings);
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    find_rewritten_storage(problem, plan, i, findings);
    find_eager_table(problem, plan, i, findings);
  }
  find_repeated_ai_calls(problem, plan, findings);
  find_exceeded_budget(problem, plan, budget, findings);
}

}  // namespace dtplan::cost

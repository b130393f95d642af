#include "cost/plan.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/sorting.h"
#include "cost/ai.h"
#include "cost/assumptions.h"
#include "cost/findings.h"
#include "cost/left_out.h"
#include "cost/load_delays.h"
#include "cost/prices.h"
#include "cost/tasks.h"

namespace dtplan::cost {
namespace {

using model::Table;
using schedule::Trigger;

constexpr std::size_t tables_worth_a_thread = 50;

// Adjusts the low (or high) ends of the shares of one warehouse's bill, so that they add up to the total's and none is
// on the wrong side of its expected value. Raw shares can be: when one table gets cheaper, the others pay for more of
// the idle time.
void reconcile(std::span<Range* const> shares, const Range& total, double Range::* end) {
  const double side = end == &Range::low ? -1 : 1;
  const auto distance = [&](const Range& range) { return std::max(0.0, side * (range.*end - range.expected)); };
  double distances = 0;
  for (const Range* share : shares) distances += distance(*share);
  const bool own_ends_suffice = distances > 0 && distances >= distance(total) * (1 - 1e-9);
  for (Range* share : shares) {
    double part = total.expected > 0 ? share->expected / total.expected : 1 / static_cast<double>(shares.size());
    if (own_ends_suffice) part = distance(*share) / distances;
    share->*end = std::max(0.0, share->expected + side * part * distance(total));
  }
}

void trace_guesses(const Problem& problem, std::size_t index, Plan& plan) {
  const Table& table = problem.pipeline.tables[index];
  const settings::Table& known = problem.inputs.tables[index];
  TablePlan& own = plan.tables[index];

  for (const model::Input& input : table.inputs) {
    if (input.kind == model::Input::Kind::source) {
      const settings::Source& source = problem.inputs.sources[input.index];
      if (!own.guessed_size && !source.rows && !source.bytes) own.guessed_size = input.index;
      if (!own.guessed_loads && !source.loads_every_seconds) own.guessed_loads = input.index;
    } else {
      const TablePlan& above = plan.tables[input.index];
      if (!own.guessed_size && above.size_basis == Basis::guesses) own.guessed_size = above.guessed_size;
      if (!own.guessed_loads) own.guessed_loads = above.guessed_loads;
    }
  }
  if (known.share_with_data) own.guessed_loads.reset();
  bool work_guessed = own.guessed_size || table.operators.empty();
  own.size_basis = work_guessed && !known.rows && !known.bytes ? Basis::guesses : Basis::settings;
  work_guessed = work_guessed || table.outcome.verdict == model::Verdict::unknown;
  own.basis = known.refresh_seconds ? Basis::measurements : work_guessed ? Basis::guesses : Basis::settings;
  if (own.guessed_loads || problem.inputs.warehouses[problem.inputs.warehouse_of(table)].is_guessed()) {
    own.basis = Basis::guesses;
  }
}

std::optional<double> staleness_of(const Problem& problem, const Plan& plan, std::size_t index) {
  const Scenario& scenario = plan.expected;
  if (!scenario.timings[index].runs) return std::nullopt;
  double inherited = 0;
  for (const model::Input& input : problem.pipeline.tables[index].inputs) {
    if (input.kind != model::Input::Kind::dynamic_table) continue;
    const auto above = plan.tables[input.index].staleness;
    if (!above) return std::nullopt;
    const Timing& own = scenario.timings[index];
    const Timing& upstream = scenario.timings[input.index];
    const bool in_step = !input.boundary && waits_for(own, upstream) && upstream.rhythm.interval <= own.rhythm.interval;
    inherited = std::max(inherited, in_step ? *above - scenario.tables[input.index].peak_lag : *above);
  }
  return scenario.tables[index].peak_lag + inherited;
}

void plan_table(const Problem& problem, const Scenarios& scenarios, std::size_t index, Plan& plan) {
  const Table& table = problem.pipeline.tables[index];
  TablePlan& own = plan.tables[index];
  const auto ends = [&](double TableResult::* figure) {
    return Range{scenarios.low.tables[index].*figure, scenarios.expected.tables[index].*figure,
                 scenarios.high.tables[index].*figure};
  };
  trace_guesses(problem, index, plan);
  const LeftOut left_out = table_left_out(problem, plan.expected, index);
  own.unpriced = left_out.text();
  if (exists(table) && (!left_out || left_out.is_idle || plan.expected.tables[index].credits > 0)) {
    own.credits = ends(&TableResult::credits);
  }
  own.credits_elsewhere = ends(&TableResult::credits_elsewhere);
  own.first_build_credits =
      scenarios.range_of([&](const Scenario& scenario) { return scenario.tables[index].first_build_credits; });
  own.refresh_seconds = scenarios.range_of([&](const Scenario& scenario) { return scenario.timings[index].execution; });
  own.compile_seconds = scenarios.range_of([&](const Scenario& scenario) { return scenario.timings[index].compile; });
  own.meets_target = meets_target(problem, plan.expected, index);
  own.staleness = staleness_of(problem, plan, index);
}

// The tables to name as keeping the warehouse awake: each that alone would cause 90% of its awake time. If there are
// none, the most expensive tables, until they and the tasks (which cost `of_tasks`) make up half of its bill.
std::vector<std::size_t> keepers(const Scenario& scenario, std::size_t warehouse, std::vector<std::size_t> tables,
                                 double of_tasks) {
  const WarehouseResult& result = scenario.warehouses[warehouse];
  std::erase_if(tables, [&](std::size_t table) { return scenario.tables[table].covered == 0; });
  sort_by_key(tables, [&](std::size_t table) { return -scenario.tables[table].credits; });
  const auto too_rare = [&](std::size_t table) { return scenario.tables[table].covered < 0.9 * result.uptime.awake; };
  if (!std::ranges::all_of(tables, too_rare)) {
    std::erase_if(tables, too_rare);
    return tables;
  }
  std::size_t count = 0;
  for (double credits = of_tasks; count < tables.size() && credits < result.credits / 2; ++count) {
    credits += scenario.tables[tables[count]].credits;
  }
  tables.resize(count);
  return tables;
}

// The tasks that cause at least a quarter of the warehouse's bill, most expensive first. If no table keeps it awake, at
// least the most expensive task.
std::vector<std::size_t> task_keepers(const Scenario& scenario, std::size_t warehouse, std::vector<std::size_t> tasks,
                                      bool has_other_keepers) {
  std::erase_if(tasks, [&](std::size_t task) { return scenario.tasks[task].credits <= 0; });
  sort_by_key(tasks, [&](std::size_t task) { return -scenario.tasks[task].credits; });
  const auto is_minor = [&](std::size_t task) {
    return scenario.tasks[task].credits < scenario.warehouses[warehouse].credits / 4;
  };
  const auto rest = tasks.begin() + (has_other_keepers || tasks.empty() ? 0 : 1);
  tasks.erase(std::find_if(rest, tasks.end(), is_minor), tasks.end());
  return tasks;
}

// A task that does not run costs nothing. A task that is started from outside the project has no known cost.
void plan_tasks(const Problem& problem, const Scenarios& scenarios, Plan& plan,
                std::vector<std::vector<Range*>>& shares) {
  const auto& tasks = model::tasks_of(problem.pipeline).all;
  plan.task_credits.resize(tasks.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const model::Task& task = tasks[i];
    if (task_left_out(problem, plan.expected, i)) ++plan.totals.unpriced_tasks;
    if (task.state == model::State::suspended) plan.task_credits[i] = Range{};
    const bool has_rate = !task.warehouse || plan.expected.warehouses[*task.warehouse].rate;
    if (!task.runs() || !has_rate) continue;
    Range& credits =
        plan.task_credits[i].emplace(scenarios.range_of([&](const Scenario& end) { return end.tasks[i].credits; }));
    const bool is_measured = problem.inputs.tasks[i].run_seconds &&
                             !(task.warehouse && problem.inputs.warehouses[*task.warehouse].is_guessed());
    const Basis basis = is_measured ? Basis::measurements : Basis::guesses;
    plan.totals.basis = std::max(plan.totals.basis, basis);
    if (!task.warehouse) {
      plan.totals.serverless_credits += credits;
      continue;
    }
    shares[*task.warehouse].push_back(&credits);
    plan.warehouses[*task.warehouse].basis = std::max(plan.warehouses[*task.warehouse].basis, basis);
  }
  plan.totals.credits += plan.totals.serverless_credits;
}

void plan_warehouses(const Problem& problem, const Scenarios& scenarios, Plan& plan) {
  std::vector<std::vector<Range*>> shares(plan.warehouses.size());
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    const Table& table = problem.pipeline.tables[i];
    TablePlan& own = plan.tables[i];
    if (!exists(table)) continue;
    const std::size_t home = problem.inputs.warehouse_of(table);
    plan.warehouses[home].tables.push_back(i);
    if (own.credits_elsewhere.high > 0)
      shares[problem.inputs.build_warehouse_of(table)].push_back(&own.credits_elsewhere);
    if (!own.credits || (!plan.expected.timings[i].runs && own.credits->high <= 0)) continue;
    shares[home].push_back(&*own.credits);
    plan.warehouses[home].basis = std::max(plan.warehouses[home].basis, own.basis);
    plan.totals.basis = std::max(plan.totals.basis, own.basis);
  }
  plan_tasks(problem, scenarios, plan, shares);
  std::vector<double> of_tasks(plan.warehouses.size());
  std::vector<std::vector<std::size_t>> tasks_on(plan.warehouses.size());
  for (std::size_t i = 0; i < plan.task_credits.size(); ++i) {
    const auto home = model::tasks_of(problem.pipeline).all[i].warehouse;
    if (!home) continue;
    of_tasks[*home] += plan.expected.tasks[i].credits;
    tasks_on[*home].push_back(i);
  }
  for (std::size_t i = 0; i < plan.warehouses.size(); ++i) {
    WarehousePlan& warehouse = plan.warehouses[i];
    if (shares[i].empty()) warehouse.basis = Basis::settings;
    if (!plan.expected.warehouses[i].rate) continue;
    warehouse.credits = scenarios.range_of([&](const Scenario& scenario) { return scenario.warehouses[i].credits; });
    reconcile(shares[i], *warehouse.credits, &Range::low);
    reconcile(shares[i], *warehouse.credits, &Range::high);
    plan.totals.credits += *warehouse.credits;
    if (problem.inputs.warehouses[i].always_on) continue;
    warehouse.kept_awake_by = keepers(plan.expected, i, warehouse.tables, of_tasks[i]);
    warehouse.kept_awake_by_tasks = task_keepers(plan.expected, i, tasks_on[i], !warehouse.kept_awake_by.empty());
  }
  if (std::ranges::all_of(shares, &std::vector<Range*>::empty))
    plan.totals.basis = std::max(plan.totals.basis, Basis::settings);
}

void add_totals(const Problem& problem, const Scenarios& scenarios, Plan& plan) {
  Totals& totals = plan.totals;
  totals.credit_price = problem.inputs.credit_price();
  totals.storage_price = problem.inputs.storage_price();
  totals.storage = plan.expected.storage;
  totals.cloud_services = scenarios.range_of([](const Scenario& scenario) { return scenario.cloud_services; });
  totals.billed_cloud_services = scenarios.range_of([](const Scenario& scenario) {
    return billed_cloud_services(scenario.cloud_services, scenario.credits - scenario.serverless_credits);
  });
  totals.first_build_credits =
      scenarios.range_of([](const Scenario& scenario) { return scenario.first_build_credits; });
  totals.storage_bytes = scenarios.range_of([](const Scenario& scenario) { return scenario.storage.total(); });
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    const TablePlan& table = plan.tables[i];
    if (!table.unpriced.empty()) ++totals.unpriced;
    if (exists(problem.pipeline.tables[i]) && (table.size_basis == Basis::guesses || table.guessed_loads)) {
      totals.storage_basis = Basis::guesses;
    }
  }
  const std::vector<bool> billed = billed_sources(problem.pipeline);
  for (std::size_t i = 0; i < billed.size(); ++i) {
    if (billed[i] && !problem.inputs.sources[i].rows && !problem.inputs.sources[i].bytes)
      totals.storage_basis = Basis::guesses;
  }
}

Plan plan_of(const Problem& problem, unsigned jobs, bool lists_assumptions) {
  Plan plan;
  Scenario low;
  Scenario high;
  std::vector<Timing> measured;
  if (problem.inputs.tables.has_measured_refresh()) measured = time_tables(problem, {});
  parallel_for(3, at_most(jobs, problem.pipeline.tables.size() / tables_worth_a_thread), [&](std::size_t run) {
    if (run == 0) {
      plan.expected = run_scenario(problem);
      if (lists_assumptions && std::ranges::any_of(plan.expected.timings, &Timing::halved))
        plan.totals.credits_without_halving = run_scenario(problem, {.halving = false}).credits;
    }
    if (run == 1) high = run_scenario(problem, {.end = End::high, .expected = measured});
    if (run == 2) low = run_scenario(problem, {.end = End::low, .expected = measured});
  });
  const Scenarios scenarios{low, plan.expected, high};

  plan.tables.resize(problem.pipeline.tables.size());
  plan.warehouses.resize(problem.inputs.warehouses.size());
  for (const std::size_t index : problem.graph.order) plan_table(problem, scenarios, index, plan);
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    if (plan.tables[i].meets_target == false) plan.bottlenecks[i] = bottleneck_of(problem, plan.expected, i);
  }
  plan_warehouses(problem, scenarios, plan);
  add_load_delays(problem, plan);
  add_totals(problem, scenarios, plan);
  add_ai_calls(problem, scenarios, plan);
  if (lists_assumptions) plan.assumptions = list_assumptions(problem, scenarios, plan);
  return plan;
}

}  // namespace

std::optional<bool> meets_target(const Problem& problem, const Scenario& scenario, std::size_t table) {
  if (!scenario.timings[table].period) return std::nullopt;
  if (scenario.tables[table].peak_lag >= *problem.demands[table].lag) return false;
  const bool unbounded = std::ranges::any_of(problem.graph.upstream[table], [&](std::size_t upstream) {
    return problem.demands[upstream].trigger == Trigger::unknown_cadence;
  });
  return unbounded ? std::nullopt : std::optional(true);
}

Range Totals::all_in_dollars() const {
  Range all = credits;
  all += billed_cloud_services;
  all += ai_credits;
  all = all * credit_price;
  return all += storage_dollars();
}

Plan make_plan(const Problem& problem, unsigned jobs) { return plan_of(problem, jobs, true); }
Plan make_figures(const Problem& problem, unsigned jobs) { return plan_of(problem, jobs, false); }

}  // namespace dtplan::cost

#include "optimize/candidates.h"

#include <algorithm>
#include <set>

#include "optimize/lags.h"

namespace dtplan::optimize {
namespace {

using Kind = Edit::Kind;
using Indices = std::vector<std::size_t>;

constexpr std::size_t shortest_auto_suspend = 60;  // a resume is billed for a minute anyway
constexpr std::size_t most_warehouses = 12;
constexpr std::size_t most_ladders = 40;

struct Workload {
  std::size_t warehouse = 0;
  Indices tables;  // those that may be changed, and that refresh
  double credits = 0;
  std::set<std::string> projects;
};

// The priced warehouses that listed tables refresh on, most expensive first.
std::vector<Workload> workloads_of(const Current& current) {
  const cost::Scenario& scenario = current.evaluation.plan.expected;
  std::vector<Workload> workloads(scenario.warehouses.size());
  for (std::size_t i = 0; i < scenario.tables.size(); ++i) {
    const std::size_t warehouse = current.evaluation.inputs.warehouse_of(current.pipeline.tables[i]);
    if (!current.listed[i] || !scenario.timings[i].runs || !scenario.warehouses[warehouse].rate) continue;
    workloads[warehouse].warehouse = warehouse;
    workloads[warehouse].credits = scenario.warehouses[warehouse].credits;
    workloads[warehouse].tables.push_back(i);
    workloads[warehouse].projects.insert(current.pipeline.tables[i].project);
  }
  std::erase_if(workloads, [](const Workload& workload) { return workload.tables.empty(); });
  std::ranges::stable_sort(workloads, std::greater{}, &Workload::credits);
  return workloads;
}

// For each table: its own credits, plus those of the DOWNSTREAM tables whose lag it sets.
std::vector<double> credits_driven(const Current& current) {
  std::vector<double> credits(current.pipeline.tables.size());
  for (std::size_t i = 0; i < credits.size(); ++i) {
    credits[current.evaluation.demands[i].lag_driver.value_or(i)] += current.evaluation.plan.expected.tables[i].credits;
  }
  return credits;
}

std::optional<Edit> shorter_auto_suspend(const Current& current, const Workload& workload) {
  const cost::Warehouse& warehouse = current.evaluation.inputs.warehouses[workload.warehouse];
  if (warehouse.always_on || (warehouse.auto_suspend() > 0 && warehouse.auto_suspend() <= shortest_auto_suspend))
    return {};
  return Edit{Kind::auto_suspend, workload.warehouse, shortest_auto_suspend};
}

void add_warehouse_changes(const Current& current, const Workload& workload, std::vector<Candidate>& candidates) {
  if (const auto edit = shorter_auto_suspend(current, workload)) candidates.push_back({{*edit}, 2 * workload.credits});
  cost::Warehouse resized = current.evaluation.inputs.warehouses[workload.warehouse];
  if (!resized.known_size || resized.always_on || resized.own_rate) return;
  const int size = static_cast<int>(*resized.known_size);
  for (const int other : {size - 1, size - 2, size - 3, size + 1}) {
    if (other < 0 || other > static_cast<int>(settings::Size::x6large)) continue;
    resized.known_size = static_cast<settings::Size>(other);
    if (!resized.rate(cost::End::expected, current.evaluation.inputs.account)) continue;
    candidates.push_back({{{Kind::size, workload.warehouse, static_cast<std::size_t>(other)}},
                          workload.credits / (other > size ? 4 : 1)});
  }
}

// Proposes moving all of a warehouse's tables, or only those that keep it awake, to another of the project's.
void add_moves(const Current& current, const Workload& from, std::span<const Workload> workloads,
               std::vector<Candidate>& candidates) {
  const cost::Scenario& scenario = current.evaluation.plan.expected;
  Indices keepers = from.tables;
  std::erase_if(keepers, [&](std::size_t table) {
    return scenario.tables[table].covered < 0.75 * scenario.warehouses[from.warehouse].uptime.awake;
  });
  for (const Workload& to : workloads) {
    if (&to == &from || !std::ranges::includes(to.projects, from.projects)) continue;
    const auto add = [&](const Indices& tables, double promise) {
      Candidate& candidate = candidates.emplace_back(Edits(), promise);
      for (const std::size_t table : tables) candidate.edits.push_back({Kind::warehouse, table, to.warehouse});
    };
    add(from.tables, from.credits / 3);
    if (!keepers.empty() && keepers.size() < from.tables.size()) add(keepers, from.credits / 5);
  }
}

std::optional<Edit> cheaper_mode(const Current& current, std::size_t index) {
  const model::Table& table = current.pipeline.tables[index];
  const cost::Timing& timing = current.evaluation.plan.expected.timings[index];
  const auto to = [&](model::Mode mode) { return Edit{Kind::mode, index, static_cast<std::size_t>(mode)}; };
  if (table.outcome.verdict == model::Verdict::full && table.outcome.could_be_incremental) {
    return to(table.managed_by_dbt ? model::Mode::incremental : model::Mode::adaptive);
  }
  const bool rebuilding_is_quicker =
      table.outcome.refresh_mode == model::Mode::incremental && timing.modelled_execution > timing.build;
  return rebuilding_is_quicker && !table.managed_by_dbt ? std::optional(to(model::Mode::adaptive)) : std::nullopt;
}

bool could_follow_consumers(const Current& current, std::size_t table) {
  const double asked = consumers_lag(current, table);
  return sets_its_lag(current, table) && asked != schedule::never && asked > current.pipeline.tables[table].lag.seconds;
}

std::vector<Candidate> ladder_for(const Current& current, const Indices& tables, double promise) {
  constexpr int most_doublings = 6;
  double period = schedule::never;
  for (const std::size_t table : tables)
    period = std::min(period, *current.evaluation.plan.expected.timings[table].period);
  std::vector<Candidate> ladder;
  for (int step = 0; step < most_doublings && 2 * period < cost::day; ++step) {
    ladder.push_back({relax_to_period(current, tables, period *= 2), promise});
  }
  return ladder;
}

}  // namespace

std::vector<Candidate> single_changes(const Current& current) {
  const std::vector<double> driven = credits_driven(current);
  const std::vector<Workload> workloads = workloads_of(current);
  const auto dearest = std::span(workloads).first(std::min(workloads.size(), most_warehouses));
  std::vector<Candidate> candidates;
  for (const Workload& workload : workloads) add_warehouse_changes(current, workload, candidates);
  for (const Workload& workload : dearest) add_moves(current, workload, dearest, candidates);
  for (std::size_t table = 0; table < driven.size(); ++table) {
    if (!current.listed[table] || !current.evaluation.plan.expected.timings[table].runs) continue;
    if (const auto edit = cheaper_mode(current, table)) {
      candidates.push_back({{*edit}, current.evaluation.plan.expected.tables[table].credits});
    }
    const double needed = current.evaluation.inputs.tables[table].needed_lag_seconds.value_or(0);
    if (could_follow_consumers(current, table) && needed >= consumers_lag(current, table)) {
      candidates.push_back({{{Kind::lag, table, 0}}, driven[table]});
    }
  }
  for (const Edit& edit : allowed_relaxations(current, false)) candidates.push_back({{edit}, driven[edit.object]});
  return candidates;
}

Edits joint_change(const Current& current) {
  Edits edits = allowed_relaxations(current, true);
  if (edits.empty()) return edits;
  for (const Workload& workload : workloads_of(current)) {
    if (const auto edit = shorter_auto_suspend(current, workload)) edits.push_back(*edit);
  }
  return edits;
}

std::vector<std::vector<Candidate>> trade_off_ladders(const Current& current) {
  const std::vector<double> driven = credits_driven(current);
  Indices drivers;
  for (std::size_t table = 0; table < driven.size(); ++table) {
    if (current.listed[table] && sets_its_lag(current, table) && driven[table] > 0) drivers.push_back(table);
  }
  std::ranges::stable_sort(drivers, std::greater{}, [&](std::size_t table) { return driven[table]; });
  drivers.resize(std::min(drivers.size(), most_ladders));

  std::vector<std::vector<Candidate>> ladders;
  for (const Workload& workload : workloads_of(current)) {
    std::set<std::size_t> together;
    for (const std::size_t table : workload.tables) {
      const auto driver = current.evaluation.demands[table].lag_driver;
      if (driver && current.listed[*driver] && sets_its_lag(current, *driver)) together.insert(*driver);
    }
    if (together.size() > 1 && ladders.size() < most_warehouses) {
      ladders.push_back(ladder_for(current, {together.begin(), together.end()}, workload.credits));
    }
  }
  for (const std::size_t table : drivers) {
    if (could_follow_consumers(current, table)) ladders.push_back({{{{Kind::lag, table, 0}}, driven[table]}});
    ladders.push_back(ladder_for(current, {table}, driven[table]));
  }
  return ladders;
}

}  // namespace dtplan::optimize

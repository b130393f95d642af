#include "analysis/what_if.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "analysis/compilation.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

namespace dtplan::analysis {
namespace {

Standing standing_of(const Analysis& analysis, std::size_t table) {
  const model::Outcome& outcome = analysis.pipeline.tables[table].outcome;
  const Evaluation& evaluation = analysis.evaluation;
  return {outcome.verdict, outcome.refresh_mode, evaluation.demands[table].lag,
          evaluation.plan.tables[table].meets_target};
}

bool has_moved(double a, double b) { return std::abs(a - b) > 0.05 * std::max({a, b, 0.1}); }

// Ignores credits: they are a share of the warehouse, and shift when another table on it changes.
bool differs(const Analysis& before, std::size_t old_index, const Analysis& after, std::size_t new_index) {
  const auto exact = [](const Analysis& analysis, std::size_t index) {
    const Evaluation& evaluation = analysis.evaluation;
    return std::tuple(
        standing_of(analysis, index), evaluation.demands[index].trigger,
        evaluation.inputs.warehouses[evaluation.inputs.warehouse_of(analysis.pipeline.tables[index])].name);
  };
  const auto figures = [](const Analysis& analysis, std::size_t index) {
    const cost::Plan& plan = analysis.evaluation.plan;
    const cost::TableResult& result = plan.expected.tables[index];
    return std::array{result.refreshes, result.peak_lag, result.storage.total(), plan.expected.timings[index].execution,
                      plan.tables[index].ai_credits.value_or(cost::Range{}).expected};
  };
  return exact(before, old_index) != exact(after, new_index) ||
         !std::ranges::equal(figures(before, old_index), figures(after, new_index), std::not_fn(has_moved));
}

std::vector<Comparison::Pair> changed_warehouses(const Analysis& before, const Analysis& after) {
  std::map<std::string_view, Comparison::Pair> by_name;
  for (std::size_t i = 0; i < before.pipeline.warehouses.size(); ++i)
    by_name[before.pipeline.warehouses[i].name].before = i;
  for (std::size_t i = 0; i < after.pipeline.warehouses.size(); ++i)
    by_name[after.pipeline.warehouses[i].name].after = i;
  const auto credits = [](const Analysis& analysis, std::optional<std::size_t> warehouse) {
    return warehouse ? analysis.evaluation.plan.expected.warehouses[*warehouse].credits : 0;
  };
  std::vector<Comparison::Pair> changed;
  for (const auto& [name, pair] : by_name) {
    if (std::abs(credits(before, pair.before) - credits(after, pair.after)) > 0.005) changed.push_back(pair);
  }
  return changed;
}

// Matches tables by name, or else by position in the file, since a changed variable may rename a table.
std::vector<std::optional<std::size_t>> counterparts_in(const Analysis& before, const Analysis& after) {
  const auto name_of = [](const model::Table& table) { return table.project + ':' + table.name.text(); };
  std::vector<std::optional<std::size_t>> counterparts(after.pipeline.tables.size());
  if (before.compilation == after.compilation) {
    for (const std::size_t index : after.listed) counterparts[index] = index;
    return counterparts;
  }
  std::map<std::string, std::size_t> by_name;
  std::map<std::string, std::size_t> by_place;
  for (const std::size_t index : before.listed) {
    by_name.emplace(name_of(before.pipeline.tables[index]), index);
    by_place.emplace(describe(before.pipeline.tables[index].span), index);
  }
  for (const std::size_t index : after.listed) {
    const model::Table& table = after.pipeline.tables[index];
    if (const auto named = by_name.find(name_of(table)); named != by_name.end()) {
      counterparts[index] = named->second;
    } else if (const auto placed = by_place.find(describe(table.span)); placed != by_place.end()) {
      counterparts[index] = placed->second;
    }
  }
  return counterparts;
}

}  // namespace

settings::Settings anchored_settings(const Analysis& deployed) {
  settings::Settings settings = deployed.settings;
  for (std::size_t i = 0; i < deployed.pipeline.tables.size(); ++i) {
    const settings::Table& known = deployed.evaluation.inputs.tables[i];
    const cost::Timing& timing = deployed.evaluation.plan.expected.timings[i];
    const bool anchored = known.anchor && known.anchor->modelled_seconds > 0;
    if (anchored || !timing.runs || (!known.refresh_seconds && !known.share_with_data)) continue;
    const model::Table& table = deployed.pipeline.tables[i];
    const double interval = known.anchor ? known.anchor->interval_seconds : timing.rhythm.interval;
    settings.tables.push_back({.name = {table.name, {}},
                               .project = table.project,
                               .anchor = settings::Anchor{interval, timing.spacing(), timing.modelled_execution},
                               .calibrated = true});
  }
  return settings;
}

cost::Totals totals_with(const Analysis& analysis, const settings::Settings& settings,
                         std::optional<double> unknown_cadence, unsigned jobs) {
  const model::Pipeline& pipeline = analysis.pipeline;
  const schedule::Graph& graph = analysis.evaluation.graph;
  std::vector<Finding> known_already;
  const cost::Inputs inputs = cost::match_settings(pipeline, settings, known_already, unknown_cadence);
  const auto demands = schedule::propagate_lags(pipeline, graph, cost::cadences(pipeline, inputs));
  return cost::make_figures({pipeline, graph, demands, inputs}, jobs).totals;
}

Comparison compare(const Analysis& before, const Analysis& after, std::vector<std::string> assignments) {
  Comparison comparison{before, std::move(assignments), counterparts_in(before, after)};
  std::vector<bool> kept(before.pipeline.tables.size());
  for (const std::size_t index : after.listed) {
    const auto old_index = comparison.counterparts[index];
    if (old_index) kept[*old_index] = true;
    if (!old_index || differs(before, *old_index, after, index)) comparison.changed.push_back({old_index, index});
  }
  for (const std::size_t index : before.listed) {
    if (!kept[index]) comparison.changed.push_back({.before = index});
  }
  comparison.changed_warehouses = changed_warehouses(before, after);
  return comparison;
}

Sweep sweep(const Analysis& deployed, std::string_view assignment) {
  constexpr std::size_t most_values = 50;
  const std::size_t equals = end_of_key(assignment);
  Sweep result{.key = std::string(assignment.substr(0, equals))};
  if (equals != std::string_view::npos) {
    for (const std::string_view value : split(assignment.substr(equals + 1), ','))
      result.rows.push_back({.value = std::string(trim(value))});
  }
  const auto is_empty = [](const Sweep::Row& row) { return row.value.empty(); };
  if (result.rows.empty() || result.rows.size() > most_values || std::ranges::any_of(result.rows, is_empty)) {
    throw Error(fmt("--sweep {}: it takes a key and up to {} values, such as tables.DAILY_SALES.lag=10m,1h,4h",
                    assignment, most_values));
  }
  parallel_for(result.rows.size(), deployed.compilation->request.input.jobs, [&](std::size_t index) {
    Sweep::Row& row = result.rows[index];
    Analysis after = assigned(deployed, std::array{result.key + '=' + row.value}, "--sweep");
    after.evaluation = decide_and_propagate(after.pipeline, after.settings);
    after.evaluation.plan = cost::make_figures(after.evaluation.problem(after.pipeline));
    row.totals = after.evaluation.plan.totals;
    const auto counterparts = counterparts_in(deployed, after);
    for (const std::size_t table : after.listed) {
      const Standing is = standing_of(after, table);
      row.missed += is.meets_target == false && after.evaluation.demands[table].lag_driver == table ? 1 : 0;
      const auto was = counterparts[table] ? std::optional(standing_of(deployed, *counterparts[table])) : std::nullopt;
      if (was == is) continue;
      const model::Table& changed = after.pipeline.tables[table];
      row.changes.push_back({changed.project, changed.name, was, is});
    }
  });
  return result;
}

}  // namespace dtplan::analysis

#include "optimize/lags.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace dtplan::optimize {
namespace {

using schedule::never;

// The shortest lag, in whole minutes or hours, that covers the period, the wait and the refresh. Longer lags cost the
// same until the next period begins.
double lag_for_period(const Current& current, std::size_t table, double period) {
  constexpr double margin = 1.1;
  const cost::Timing& timing = current.evaluation.plan.expected.timings[table];
  const double latency = current.evaluation.plan.expected.tables[table].peak_lag - timing.rhythm.interval;
  const bool is_steady = timing.rewrites || current.evaluation.inputs.tables[table].refresh_seconds;
  const double extra_work = is_steady ? 0 : timing.execution * std::max(0.0, period / timing.spacing() - 1);
  const double unit = period > 6 * 3600 ? 3600 : 60;
  return (std::floor((period + margin * latency + extra_work) / unit) + 1) * unit;
}

// For each table, the shortest needed_lag of itself and of the upstream tables that take their lag from the same table.
// A longer lag on it would make those tables staler too.
std::vector<double> inherited_needs(const Current& current) {
  const analysis::Evaluation& evaluation = current.evaluation;
  std::vector<double> needs(current.pipeline.tables.size());
  for (const std::size_t table : evaluation.graph.order) {
    needs[table] = evaluation.inputs.tables[table].needed_lag_seconds.value_or(never);
    for (const std::size_t upstream : evaluation.graph.upstream[table]) {
      const bool follows = evaluation.demands[upstream].lag_driver == evaluation.demands[table].lag_driver;
      if (follows) needs[table] = std::min(needs[table], needs[upstream]);
    }
  }
  return needs;
}

}  // namespace

bool sets_its_lag(const Current& current, std::size_t table) {
  return current.evaluation.demands[table].lag_driver == table &&
         current.evaluation.plan.expected.timings[table].period;
}

double consumers_lag(const Current& current, std::size_t table) {
  double lag = never;
  for (const std::size_t consumer : current.evaluation.graph.consumers[table]) {
    lag = std::min(lag, current.evaluation.demands[consumer].lag.value_or(never));
  }
  return lag;
}

Edits allowed_relaxations(const Current& current, bool together) {
  const analysis::Evaluation& evaluation = current.evaluation;
  const std::vector<double> needs = inherited_needs(current);
  std::vector<double> lags(needs.size(), never);
  Edits edits;
  for (const std::size_t table : evaluation.graph.order | std::views::reverse) {
    double asked = never;
    for (const std::size_t consumer : evaluation.graph.consumers[table]) asked = std::min(asked, lags[consumer]);
    const model::Lag& own = current.pipeline.tables[table].lag;
    lags[table] = own.kind == model::Lag::Kind::duration ? own.seconds : asked;
    if (!current.listed[table] || !sets_its_lag(current, table) || !evaluation.inputs.tables[table].needed_lag_seconds)
      continue;

    const double limit = std::min(asked, needs[table]);
    const double now = *evaluation.plan.expected.timings[table].period;
    double period = schedule::period_below(limit);
    while (period > now && lag_for_period(current, table, period) > limit) period /= 2;
    const double lag = lag_for_period(current, table, period);
    if (period <= now || lag <= own.seconds) continue;
    edits.push_back({Edit::Kind::lag, table, static_cast<std::size_t>(lag)});
    if (together) lags[table] = lag;
  }
  return edits;
}

Edits relax_to_period(const Current& current, std::span<const std::size_t> tables, double period) {
  std::vector<double> least(current.pipeline.tables.size());
  for (const std::size_t table : tables) least[table] = lag_for_period(current, table, period);
  Edits edits;
  for (const std::size_t table : current.evaluation.graph.order) {
    for (const std::size_t upstream : current.evaluation.graph.upstream[table]) {
      least[table] = std::max(least[table], least[upstream]);
    }
    if (least[table] == 0 || !sets_its_lag(current, table) ||
        least[table] <= current.pipeline.tables[table].lag.seconds)
      continue;
    least[table] = std::max(least[table], lag_for_period(current, table, period));
    edits.push_back({Edit::Kind::lag, table, static_cast<std::size_t>(least[table])});
  }
  std::ranges::reverse(edits);  // Snowflake accepts a longer lag only after the consumers' lags are raised
  return edits;
}

}  // namespace dtplan::optimize

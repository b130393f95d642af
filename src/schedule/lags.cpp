#include "schedule/lags.h"

#include <algorithm>
#include <ranges>

#include "base/duration.h"
#include "base/text.h"
#include "schedule/rhythm.h"

namespace dtplan::schedule {
namespace {

using model::Lag;
using model::State;
using model::Table;

bool has_own_lag(const Table& table) { return table.state != State::manual && table.lag.kind == Lag::Kind::duration; }
bool follows_consumers(const Table& table) {
  return table.state != State::manual && table.lag.kind == Lag::Kind::downstream;
}

void spread_suspension(const model::Pipeline& pipeline, const Graph& graph, std::vector<Demand>& demands) {
  for (const std::size_t index : graph.order) {
    const State state = pipeline.tables[index].state;
    auto& suspended_by = demands[index].suspended_by;
    if (state == State::suspended) suspended_by = index;
    for (const std::size_t upstream : graph.upstream[index]) {
      if (state == State::active && !suspended_by) suspended_by = demands[upstream].suspended_by;
    }
  }
}

// A manual refresh also refreshes upstream tables, but does not pass from or to a table with SCHEDULER = DISABLE.
void inherit_cadence(const model::Pipeline& pipeline, std::size_t index, const Graph& graph,
                     std::vector<Demand>& demands) {
  if (pipeline.tables[index].state == State::manual) return;
  Demand& demand = demands[index];
  for (const std::size_t consumer : graph.consumers[index]) {
    const Demand& asked = demands[consumer];
    if (pipeline.tables[consumer].state == State::manual || !asked.cadence) continue;
    if (!demand.cadence || *asked.cadence < *demand.cadence) {
      demand.cadence = asked.cadence;
      demand.cadence_driver = asked.cadence_driver;
    }
  }
}

// Sets the effective lag. If there is none, the result says why.
Trigger inherit_lag(const Table& table, std::size_t index, const Graph& graph, std::vector<Demand>& demands) {
  Demand& demand = demands[index];
  bool unknown = graph.in_cycle[index] || table.may_have_unread_consumer;
  for (const std::size_t consumer : graph.consumers[index]) {
    const Demand& asked = demands[consumer];
    unknown = unknown || asked.trigger == Trigger::unknown_lag;
    if (asked.lag && (!demand.lag || *asked.lag < *demand.lag)) {
      demand.lag = asked.lag;
      demand.lag_driver = asked.lag_driver;
    }
  }
  if (demand.lag) return Trigger::scheduler;
  return unknown ? Trigger::unknown_lag : Trigger::nothing;
}

Trigger derive_lag(const Table& table, std::size_t index, const Graph& graph, std::vector<Demand>& demands) {
  Demand& demand = demands[index];
  if (table.state == State::manual) return Trigger::unknown_cadence;
  if (demand.suspended_by) return Trigger::suspended;
  if (follows_consumers(table)) return inherit_lag(table, index, graph, demands);
  if (!has_own_lag(table) || table.lag.seconds < shortest_lag) return Trigger::unknown_lag;
  demand.lag = table.lag.seconds;
  demand.lag_driver = index;
  return Trigger::scheduler;
}

// The upstream table with the longest lag, looking through DOWNSTREAM tables.
struct Slowest {
  std::size_t table = 0;
  double lag = 0;
  Confidence confidence = Confidence::certain;
  bool through_downstream = false;
};

Slowest slowest_above(const model::Pipeline& pipeline, const Table& table, const std::vector<Slowest>& slowest) {
  Slowest found;
  for (const model::Input& input : table.inputs) {
    if (input.kind != model::Input::Kind::dynamic_table || input.boundary) continue;
    const Table& upstream = pipeline.tables[input.index];
    Slowest candidate;
    if (has_own_lag(upstream)) {
      candidate = {input.index, upstream.lag.seconds, input.match};
    } else if (follows_consumers(upstream)) {
      // Only likely: Snowflake does not document whether the rule applies through a DOWNSTREAM table.
      candidate = {slowest[input.index].table, slowest[input.index].lag, Confidence::likely, true};
    }
    const auto rank = [&](const Slowest& one) {
      const bool breaks_for_certain =
          has_own_lag(table) && one.lag > table.lag.seconds && one.confidence == Confidence::certain;
      return std::pair(breaks_for_certain, one.lag);
    };
    if (rank(candidate) > rank(found)) found = candidate;
  }
  return found;
}

}  // namespace

std::vector<Demand> propagate_lags(const model::Pipeline& pipeline, const Graph& graph,
                                   std::span<const std::optional<double>> cadences) {
  std::vector<Demand> demands(pipeline.tables.size());
  spread_suspension(pipeline, graph, demands);
  for (const std::size_t index : graph.order | std::views::reverse) {
    const Table& table = pipeline.tables[index];
    Demand& demand = demands[index];
    if (table.state == State::dropped) {
      demand.trigger = Trigger::dropped;
      continue;
    }
    demand.cadence = cadences[index];
    if (demand.cadence) demand.cadence_driver = index;
    inherit_cadence(pipeline, index, graph, demands);
    demand.trigger = derive_lag(table, index, graph, demands);
    if (demand.cadence == never) {
      if (demand.trigger == Trigger::nothing) demand.trigger = Trigger::unknown_cadence;
    } else if (demand.cadence && demand.trigger != Trigger::scheduler && demand.trigger != Trigger::unknown_lag) {
      demand.trigger = Trigger::orchestrator;
    }
  }
  for (Demand& demand : demands) {
    if (demand.cadence != never) continue;
    demand.cadence.reset();
    demand.cadence_driver.reset();
  }
  return demands;
}

void check_lags(const model::Pipeline& pipeline, const Graph& graph, ReasonsByTable& reasons) {
  std::vector<Slowest> slowest(pipeline.tables.size());
  for (const std::size_t index : graph.order) {
    const Table& table = pipeline.tables[index];
    const Slowest& above = slowest[index] = slowest_above(pipeline, table, slowest);
    if (!has_own_lag(table)) continue;
    const auto forbid = [&](const char* rule, Confidence confidence, std::string message) {
      reasons[index].push_back({.rule = rule,
                                .obstacle = model::Obstacle::forbidden,
                                .confidence = confidence,
                                .message = std::move(message),
                                .span = table.lag.span ? table.lag.span : table.span});
    };
    if (table.lag.seconds < shortest_lag) {
      forbid("lag-too-short", Confidence::certain,
             fmt("its lag of {} is under the minimum of 1 minute", format_duration(table.lag.seconds)));
    } else if (table.lag.seconds < above.lag) {
      forbid(
          "lag-shorter-than-upstream", above.confidence,
          fmt("its lag of {} is shorter than the {} of `{}`, which it depends on", format_duration(table.lag.seconds),
              format_duration(above.lag), pipeline.tables[above.table].name.text()));
      reasons[index].back().is_unsettled = above.through_downstream;
    }
  }
}

}  // namespace dtplan::schedule

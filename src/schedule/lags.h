#pragma once

#include <optional>
#include <span>
#include <vector>

#include "schedule/graph.h"

namespace dtplan::schedule {

inline constexpr double shortest_lag = 60;

// What makes a table refresh.
enum class Trigger {
  scheduler,
  orchestrator,
  nothing,  // DOWNSTREAM, and no consumer triggers it
  suspended,
  dropped,
  unknown_lag,
  unknown_cadence,  // refreshed only from outside, at an unknown frequency
};

struct Demand {
  Trigger trigger = Trigger::nothing;
  std::optional<double> lag;  // its own target lag or, if it is DOWNSTREAM, its consumers' shortest
  std::optional<std::size_t> lag_driver;
  std::optional<double> cadence;  // seconds between manual refreshes of this table or of a consumer
  std::optional<std::size_t> cadence_driver;
  std::optional<std::size_t> suspended_by;  // this table, or an upstream one
};

// `cadences` gives, for each table, how often an orchestrator or a task refreshes it. It is `never` if one does, but at
// an unknown frequency.
std::vector<Demand> propagate_lags(const model::Pipeline& pipeline, const Graph& graph,
                                   std::span<const std::optional<double>> cadences);

// Adds a rejection reason to each table whose lag is under a minute, or shorter than an upstream table's.
void check_lags(const model::Pipeline& pipeline, const Graph& graph, ReasonsByTable& reasons);

}  // namespace dtplan::schedule

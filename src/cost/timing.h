#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cost/flow.h"
#include "cost/inputs.h"
#include "schedule/lags.h"

namespace dtplan::cost {

// The input to planning. The tables' outcomes must already be decided.
struct Problem {
  const model::Pipeline& pipeline;
  const schedule::Graph& graph;
  std::span<const schedule::Demand> demands;
  const Inputs& inputs;
};

// Why a table's interval is longer than its period.
enum class Overload { none, own_refresh, upstream, warehouse };

// One table before queueing is simulated. Times are in seconds.
struct Timing {
  bool runs = false;             // something refreshes it, and Snowflake would accept it
  std::optional<double> period;  // the time between the scheduler's ticks; null if it is not scheduled
  bool halved = false;           // its period was shortened, since the usual one would miss the target lag
  Overload overload = Overload::none;
  schedule::Rhythm rhythm;

  Feed feed;
  bool rewrites = false;  // each refresh writes every row
  Work work;              // of a refresh with data
  double wait = 0;        // from the data timestamp until it starts
  double dispatch = 0;
  double compile = 0;
  double execution = 0;
  double modelled_execution = 0;  // the model's estimate, ignoring measurements
  double build = 0;               // the warehouse time to build it from scratch
  double ai_calls_of_build = 0;
  bool rebuilt_by_runs = false;  // each run of the project rebuilds it from scratch
  std::size_t bottleneck = 0;    // the slowest among this table and those it waits for
  std::size_t depth = 1;         // the length of the chain that it waits for, itself included

  double duration() const { return compile + execution; }
  double spacing() const;  // between refreshes with data; the interval if there are none
};

// Whether the table's refresh waits for that of `upstream`. A scheduled table does not wait for one that only an
// orchestrator refreshes.
bool waits_for(const Timing& table, const Timing& upstream);

struct TimingOptions {
  End end = End::expected;
  bool halving = true;
  std::span<const Timing> expected;  // the expected timings; the low and high ends reuse their measured times
};

// Periods, intervals and durations, indexed like Pipeline::tables.
std::vector<Timing> time_tables(const Problem& problem, const TimingOptions& options);

}  // namespace dtplan::cost

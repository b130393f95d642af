#pragma once

#include <optional>
#include <vector>

#include "cost/timing.h"

namespace dtplan::cost {

struct Storage {
  double active = 0;  // bytes
  double time_travel = 0;
  double fail_safe = 0;

  double total() const { return active + time_travel + fail_safe; }
};

// Credits and counts are for a month, and times in seconds.
struct TableResult {
  double refreshes = 0;  // with data
  double ticks = 0;
  double peak_lag = 0;
  double queued = 0;
  double credits = 0;            // its share of its own warehouse
  double credits_elsewhere = 0;  // for rebuilds on its INITIALIZATION_WAREHOUSE
  double removal_saving = 0;
  double covered = 0;  // the fraction of time for which it alone would keep its warehouse awake
  double first_build_credits = 0;
  Storage storage;
};

struct WarehouseResult {
  schedule::WarehouseResult uptime;
  std::optional<double> rate;
  double credits = 0;
};

// The whole plan with every unknown input at one end.
struct Scenario {
  std::vector<Timing> timings;  // both indexed like Pipeline::tables
  std::vector<TableResult> tables;
  std::vector<WarehouseResult> warehouses;  // indexed like Inputs::warehouses
  double credits = 0;
  double cloud_services = 0;  // used, before the allowance
  double first_build_credits = 0;
  Storage storage;
};

Scenario run_scenario(const Problem& problem, const TimingOptions& options = {});

// Whether a table takes up storage: it is neither dropped nor rejected.
bool exists(const model::Table& table);

}  // namespace dtplan::cost

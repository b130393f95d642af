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
  Storage& operator+=(const Storage& other) {
    return *this = {active + other.active, time_travel + other.time_travel, fail_safe + other.fail_safe};
  }
};

// Credits and counts are for a month, and times in seconds.
struct TableResult {
  double refreshes = 0;  // only those that find new data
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

struct TaskResult {
  double runs = 0;                // only the runs whose WHEN condition is true
  double seconds = 0;             // of one run
  std::optional<double> spacing;  // between runs; null when nothing starts it, or nothing says how often
  double peak_lag = 0;            // from a change in what it reads to the end of the run that takes it in
  double credits = 0;             // its share of its warehouse, or its serverless compute
};

struct WarehouseResult {
  schedule::WarehouseResult uptime;
  std::optional<double> rate;
  double credits = 0;
};

// The whole plan with every unknown input at its low, its expected or its high value.
struct Scenario {
  std::vector<Timing> timings;  // both indexed like Pipeline::tables
  std::vector<TableResult> tables;
  std::vector<WarehouseResult> warehouses;  // indexed like Inputs::warehouses
  std::vector<TaskResult> tasks;            // indexed like Tasks::all
  std::vector<Storage> sources;             // indexed like Pipeline::sources
  double serverless_credits = 0;            // part of `credits`
  double credits = 0;
  double cloud_services = 0;  // credits used, before the free allowance is taken off
  double first_build_credits = 0;
  Storage storage;
};

Scenario run_scenario(const Problem& problem, const TimingOptions& options = {});

// Whether a table takes up storage: it is neither dropped nor rejected.
bool exists(const model::Table& table);

}  // namespace dtplan::cost

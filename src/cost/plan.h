#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cost/scenario.h"

namespace dtplan::cost {

// Credits are for a month unless they say otherwise. The other figures of a table are in Plan::expected.
struct TablePlan {
  std::optional<Range> credits;     // its share of its warehouse's bill; null when it is dropped or cannot be priced
  std::string unpriced;             // why its refreshes are not in the bill, as a clause that names the file
  Range credits_elsewhere;          // for rebuilds on its INITIALIZATION_WAREHOUSE
  Range first_build_credits;        // paid once; counts only the build's own time, with no idle time
  Range refresh_seconds;            // on the warehouse
  Range compile_seconds;            // if it never has new data, the time of the check for data
  std::optional<Range> ai_calls;    // null when it calls no AI function
  std::optional<Range> ai_credits;  // null too when nothing gives the price of a call
  Basis basis = Basis::guesses;
  Basis size_basis = Basis::guesses;
  std::optional<bool> meets_target;
  std::optional<double> staleness;   // its peak lag, plus the lags of inputs that refresh separately
  std::optional<double> end_to_end;  // its staleness, plus that of the tasks that load its sources, if any do

  // The first upstream source whose size, or whose cadence, is a guess.
  std::optional<std::size_t> guessed_size;
  std::optional<std::size_t> guessed_loads;
};

struct WarehousePlan {
  std::optional<Range> credits;  // null when Snowflake publishes no rate
  Basis basis = Basis::measurements;
  std::vector<std::size_t> tables;         // the tables that exist and refresh on it
  std::vector<std::size_t> kept_awake_by;  // most expensive first
  std::vector<std::size_t> kept_awake_by_tasks;
};

struct Totals {
  Range serverless_credits;  // of tasks; part of `credits`
  Range credits;             // the compute of warehouses and of serverless tasks; everything below is on top of it
  Basis basis = Basis::measurements;
  Range cloud_services;
  Range billed_cloud_services;  // assuming no other compute in the account raises the free allowance
  Range first_build_credits;
  Range storage_bytes;
  Storage storage;  // in the expected scenario
  Basis storage_basis = Basis::settings;
  std::optional<double> credits_without_halving;
  std::size_t unpriced = 0;        // how many tables cannot be priced or never refresh
  std::size_t unpriced_tasks = 0;  // the same count for tasks
  Range ai_calls;
  Range ai_credits;
  std::size_t unpriced_ai = 0;    // the tables whose calls `ai_credits` leaves out
  std::size_t tasks_with_ai = 0;  // tasks that call AI functions; those calls are not counted or priced
  double credit_price = 0;        // in dollars
  double storage_price = 0;       // of a TB-month

  Range storage_dollars() const { return storage_bytes * (storage_price / terabyte); }
  Range all_in_dollars() const;
};

struct Assumption {
  std::string text;
  std::string setting;  // the setting that replaces the guess, if there is one
  std::string object;
  double range_credits = 0;  // about how much of the total's range it accounts for
  bool is_caveat = false;    // the total is misleading unless this is shown
};

struct Plan {
  Scenario expected;
  std::vector<TablePlan> tables;
  std::vector<std::optional<Range>> task_credits;  // indexed like Tasks::all; null when it is not priced
  std::vector<WarehousePlan> warehouses;           // indexed like Inputs::warehouses
  std::map<std::size_t, std::string> bottlenecks;  // by table: why it misses its target lag
  Totals totals;
  std::vector<Assumption> assumptions;  // those that widen the range most come first
};

Plan make_plan(const Problem& problem, unsigned jobs = 1);

// Like make_plan, but lists no assumptions. Used when many alternatives are compared.
Plan make_figures(const Problem& problem, unsigned jobs = 1);

// Null when the table has no target, or its lag cannot be bounded.
std::optional<bool> meets_target(const Problem& problem, const Scenario& scenario, std::size_t table);

}  // namespace dtplan::cost

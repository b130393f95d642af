#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/analysis.h"

namespace dtplan::analysis {

// The settings to use for a what-if on `deployed`. Each measurement records the conditions under which it was taken, so
// that the cost model can scale it to a different lag or warehouse.
settings::Settings anchored_settings(const Analysis& deployed);

// The bill of the same pipeline under other settings. Each source of unknown cadence is given `unknown_cadence`. Throws
// Error for a setting that matches no object, or several.
cost::Totals totals_with(const Analysis& analysis, const settings::Settings& settings,
                         std::optional<double> unknown_cadence = {}, unsigned jobs = 1);

// The analysis after assignments such as "tables.SALES.lag=1 hour". Throws Error for one that cannot be made.
Analysis with_assignments(const Analysis& deployed, std::span<const std::string> assignments);

// The same without conclude(): it has a pipeline, settings and listed tables, but no new figures. Errors name `option`.
Analysis assigned(const Analysis& deployed, std::span<const std::string> assignments, std::string_view option);

struct Comparison {
  struct Pair {
    std::optional<std::size_t> before;
    std::optional<std::size_t> after;
  };

  const Analysis& before;
  std::vector<std::string> assignments;
  std::vector<std::optional<std::size_t>> counterparts;  // for each table after the change, its index in `before`
  std::vector<Pair> changed;                             // the listed tables whose mode, schedule or workload changes
  std::vector<Pair> changed_warehouses;
};

Comparison compare(const Analysis& before, const Analysis& after, std::vector<std::string> assignments);

// What a sweep compares of a table.
struct Standing {
  model::Verdict verdict{};
  std::optional<model::Mode> refresh_mode;
  std::optional<double> lag;
  std::optional<bool> meets_target;

  bool operator==(const Standing&) const = default;
};

struct Sweep {
  struct Change {
    std::string project;
    Name name;
    std::optional<Standing> before;
    Standing after;
  };

  struct Row {
    std::string value;
    cost::Totals totals;
    std::size_t missed = 0;  // how many listed tables miss their own target lag
    std::vector<Change> changes;
  };

  std::string key;
  std::vector<Row> rows;
};

// The plan for each value of an assignment such as "tables.SALES.lag=10m,1h,4h". Throws Error.
Sweep sweep(const Analysis& deployed, std::string_view assignment);

// Where the `=` of KEY=VALUE is, or npos. The value may have more of them.
std::size_t end_of_key(std::string_view assignment);

}  // namespace dtplan::analysis

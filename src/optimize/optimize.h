#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "optimize/edit.h"

namespace dtplan::optimize {

// Savings are expected values, for a month.
struct Change {
  Edits edits;
  double credits = 0;
  double storage_bytes = 0;
  std::optional<double> credits_alone;  // the saving without the other changes; null if it cannot be made alone
  double storage_bytes_alone = 0;
  cost::Basis basis = cost::Basis::guesses;
  std::vector<std::size_t> also_incremental;  // downstream AUTO tables that become incremental too

  std::string title;
  std::string caveat;
  std::vector<std::string> statements;
  std::vector<std::string> assignments;  // the same, for `plan --set`
};

// The estimated new refresh time of a table whose measured time the changes make out of date.
struct Remeasurement {
  std::size_t table = 0;
  double refresh_seconds = 0;
};

struct Advice {
  // Largest saving first. Each saving is measured on top of the changes found before it, so the savings add up.
  std::vector<Change> changes;
  std::vector<std::string> script;    // the statements of all the changes, in an order that Snowflake accepts
  std::vector<std::string> declined;  // each says which change is not offered, and why
  std::vector<Remeasurement> remeasurements;
  cost::Totals after;  // from a fresh simulation of the changed pipeline
  cost::Range credits_saved;
  cost::Range storage_bytes_saved;

  std::vector<Change> trade_offs;  // longer lags; each saving assumes all of `changes`, and no other trade-off
  bool cut_short = false;          // the project is too large for every candidate to be tried
};

Advice advise(const analysis::Analysis& analysis);

}  // namespace dtplan::optimize

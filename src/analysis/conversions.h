#pragma once

#include "analysis/analysis.h"
#include "pipelines/convert/conversion.h"

namespace dtplan::analysis {

// A dynamic table that could replace a task. Credits are monthly, and assume that each of the two is running and has
// its warehouse to itself.
struct Offer {
  pipelines::Conversion conversion;
  std::string statement;  // the CREATE DYNAMIC TABLE
  model::Verdict verdict = model::Verdict::unknown;
  std::optional<model::Mode> refresh_mode;
  Confidence confidence = Confidence::unknown;
  std::string why_not_incremental;
  std::optional<cost::Range> task_credits;
  std::optional<cost::Range> table_credits;
};

// An offer to replace the task with a dynamic table, or a clause that says why it should stay a task.
using Fit = std::expected<Offer, std::string>;

struct Conversions {
  std::vector<Fit> fits;             // indexed like model::Tasks::all
  std::vector<std::size_t> offered;  // the tasks in the PATHs that have an offer, the greatest saving first
};

Conversions find_conversions(const Analysis& analysis);

std::vector<Finding> conversion_findings(const Conversions& conversions);

// "ADAPTIVE", "FULL", "UNKNOWN"
std::string_view predicted_mode(const Offer& offer);

// "about 12 credits a month, against the task's 30"
std::string costs_in_words(const Offer& offer);

}  // namespace dtplan::analysis

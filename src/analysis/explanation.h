#pragma once

#include "analysis/analysis.h"

namespace dtplan::analysis {

// One reason for a verdict, traced upstream to the table where it starts.
struct Cause {
  const model::Reason* reason = nullptr;  // the original reason, furthest upstream
  std::size_t table = 0;                  // the table that has that reason
  std::vector<Label> trail;               // the steps from the explained table to the reason
  std::string snowflake_says;             // empty when no wording is known
};

struct Explanation {
  std::size_t table = 0;
  std::vector<Cause> causes;
  std::vector<Cause> slow_patterns;
  std::vector<std::string> grounds;  // why it is incremental, or FULL by choice
  std::vector<std::size_t> dragged;  // the tables that are FULL because this one is
};

Explanation explain(const Analysis& analysis, std::size_t table);

}  // namespace dtplan::analysis

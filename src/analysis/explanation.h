#pragma once

#include "analysis/analysis.h"

namespace dtplan::analysis {

// One reason, followed through the tables above to where it starts.
struct Cause {
  const model::Reason* reason = nullptr;  // at the root
  std::size_t table = 0;                  // whose reason it is
  std::vector<Label> trail;               // from the explained table's definition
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

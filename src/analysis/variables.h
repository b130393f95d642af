#pragma once

#include "analysis/analysis.h"

namespace dtplan::analysis {

struct UnsetVariable {
  std::string name;
  bool decides_condition = false;
  bool in_header = false;  // used in a dynamic table's name, lag, mode or warehouse
  std::size_t uses = 0;
};

// The variables that the settings could give a value (so no secrets), most important first.
std::vector<UnsetVariable> unset_variables(const Analysis& analysis);

}  // namespace dtplan::analysis

#pragma once

#include "analysis/names/names.h"

namespace dtplan::analysis::names {

// What the refresh rules say of one call, and of the body of the project's function that it calls.
struct CallVerdicts {
  struct Elsewhere {
    std::string_view clause;
    std::vector<model::Reason> reasons;
  };

  std::vector<model::Reason> reasons;  // for the clause that the call is in, the most serious first
  std::vector<Elsewhere> by_clause;    // what would apply in each clause; only for scalar functions
};

CallVerdicts judge_call(Names& names, const Occurrence& call);

}  // namespace dtplan::analysis::names

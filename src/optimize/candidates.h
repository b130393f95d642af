#pragma once

#include <vector>

#include "analysis/evaluate.h"
#include "optimize/edit.h"

namespace dtplan::optimize {

// The pipeline with the changes chosen so far, and its expected plan.
struct Current {
  const model::Pipeline& pipeline;
  const analysis::Evaluation& evaluation;
  const std::vector<bool>& listed;  // the tables that may be changed
};

struct Candidate {
  Edits edits;
  double promise = 0;  // the credits it might save; a large project tries only the most promising
};

// Candidates that each change one thing and stay within needed_lag.
std::vector<Candidate> single_changes(const Current& current);

// Several edits made together. No single change saves anything when several tables keep a warehouse awake, or when its
// auto-suspend is longer than the gaps between refreshes.
Edits joint_change(const Current& current);

// Changes that give up freshness for credits, whatever needed_lag says. Each list (a "ladder") goes from the mildest
// change to the most drastic.
std::vector<std::vector<Candidate>> trade_off_ladders(const Current& current);

}  // namespace dtplan::optimize

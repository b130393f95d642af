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
  double promise = 0;  // the credits at stake, which decide what a large project has time to try
};

// Changes of one thing each, within what needed_lag allows.
std::vector<Candidate> single_changes(const Current& current);

// Where several tables keep a warehouse awake, or its auto-suspend outlasts their gaps, no single change saves
// anything.
Edits joint_change(const Current& current);

// Relaxations past needed_lag. Each list goes from the mildest to the most drastic.
std::vector<std::vector<Candidate>> trade_off_ladders(const Current& current);

}  // namespace dtplan::optimize

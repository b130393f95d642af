#pragma once

#include "change/compare/diff.h"

// Decides which findings a change is responsible for.
namespace dtplan::change {

// Fills in the diff's findings from the two analyses and from `hazards`, the findings about the change itself.
// `diff.changes` must already be filled in.
void weigh_findings(const Deployment& deployment, std::vector<Finding> hazards, Diff& diff);

Deploys outcome_of(const Deployment& deployment, const Diff& diff);

}  // namespace dtplan::change

#pragma once

#include <span>

#include "optimize/candidates.h"
#include "optimize/optimize.h"

namespace dtplan::optimize {

// Fills in the title and caveats of a change that has not yet been applied to `current`.
void describe(const Current& current, Change& change);

cost::Basis basis_of(const analysis::Analysis& analysis, std::span<const Edit> edits);

}  // namespace dtplan::optimize

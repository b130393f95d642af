#pragma once

#include "analysis/analysis.h"
#include "rewrite/edit.h"

namespace dtplan::change {

// The edit that adds a waiver comment for the finding, with a placeholder reason. A trial has shown that the finding
// goes and that every statement is still read. Null if no comment can be added, as in a migration that has run.
std::optional<rewrite::Edit> waiver_for(const analysis::Analysis& analysis, const Finding& finding);

}  // namespace dtplan::change

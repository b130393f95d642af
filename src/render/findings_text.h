#pragma once

#include <span>
#include <string>

#include "analysis/analysis.h"
#include "render/terminal.h"

namespace dtplan::render {

// Each finding with its source lines. Repeats of a rule are listed briefly and notes only counted, unless verbose.
std::string findings_text(std::span<const Finding> findings, const Style& style);

// How every text output ends: statements that were not understood (unless `findings_shown`), a count of the findings,
// the projects found, and the coverage line.
std::string closing_text(const analysis::Analysis& analysis, const Style& style, bool findings_shown = false);

}  // namespace dtplan::render

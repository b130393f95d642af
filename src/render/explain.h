#pragma once

#include "analysis/explanation.h"
#include "render/terminal.h"

namespace dtplan::render {

std::string explanation_text(const analysis::Analysis& analysis, const analysis::Explanation& explanation,
                             const Style& style);
std::string explanation_json(const analysis::Analysis& analysis, const analysis::Explanation& explanation);

}  // namespace dtplan::render

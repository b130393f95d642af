#pragma once

#include "analysis/explanation.h"
#include "change/fix/fixes.h"
#include "render/terminal.h"

namespace dtplan::render {

std::string explanation_text(const analysis::Analysis& analysis, const analysis::Explanation& explanation,
                             const Style& style, std::span<const change::Fix> fixes = {});
std::string explanation_json(const analysis::Analysis& analysis, const analysis::Explanation& explanation,
                             std::span<const change::Fix> fixes = {});

}  // namespace dtplan::render

#pragma once

#include <functional>
#include <span>

#include "analysis/analysis.h"
#include "render/terminal.h"

namespace dtplan::render {

struct TriedText {
  std::span<const std::string> notes;      // sentences on where the text was placed
  std::function<bool(const Span&)> holds;  // whether a span of the `after` analysis lies in the text
};

// Describes unsaved SQL: what it defines, and what it would break or fix in the project.
std::string tryout_text(const analysis::Analysis& before, const analysis::Analysis& after, const TriedText& tried,
                        const Style& style);

}  // namespace dtplan::render

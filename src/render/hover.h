#pragma once

#include "analysis/names/names.h"
#include "render/page.h"

namespace dtplan::render {

// A few lines about a name in the user's text.
std::string hover_text(const analysis::Analysis& analysis, analysis::names::Names& names,
                       const analysis::names::Occurrence& name, Page::Markup markup);

}  // namespace dtplan::render

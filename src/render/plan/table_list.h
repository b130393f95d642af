#pragma once

#include "analysis/analysis.h"
#include "render/terminal.h"

namespace dtplan::render {

// The whole project's count and bill, then a row for each of `tables`, the costliest first.
std::string table_list_text(const analysis::Analysis& analysis, std::vector<std::size_t> tables, const Style& style);

}  // namespace dtplan::render

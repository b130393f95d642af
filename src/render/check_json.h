#pragma once

#include <string>

#include "analysis/analysis.h"

namespace dtplan::render {

std::string check_json(const analysis::Analysis& analysis);

}  // namespace dtplan::render

#pragma once

#include "optimize/candidates.h"
#include "optimize/optimize.h"

namespace dtplan::optimize {

// `changes` are in the order in which they were made to `current`.
std::vector<std::string> script_for(const Current& current, std::span<const Change> changes);

std::string statement_for(const model::Pipeline& pipeline, const Edit& edit);

bool can_be_transient(const model::Table& table);

}  // namespace dtplan::optimize

#pragma once

#include <span>

#include "optimize/candidates.h"
#include "optimize/optimize.h"

namespace dtplan::optimize {

// Fills in the words and the SQL of a change that is yet to be made to `current`.
void describe(const Current& current, Change& change);

cost::Basis basis_of(const analysis::Analysis& analysis, std::span<const Edit> edits);

// `changes` are in the order in which they were made to `current`.
std::vector<std::string> script_for(const Current& current, std::span<const Change> changes);

std::string statement_for(const model::Pipeline& pipeline, const Edit& edit);

bool can_be_transient(const model::Table& table);

}  // namespace dtplan::optimize

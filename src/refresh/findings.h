#pragma once

#include "catalog/catalog.h"
#include "model/pipeline.h"

namespace dtplan::refresh {

// The findings of a decided pipeline: one finding for each table and rule, and one for a whole chain of
// FULL tables, at its root.
std::vector<Finding> findings(const model::Pipeline& pipeline, const catalog::Catalog& catalog);

// Labels that lead from a table's definition to one of its reasons: its REFRESH_MODE, then each view or function.
std::vector<Label> trail(const model::Table& table, const model::Reason& reason);

// The downstream AUTO tables that are FULL because this one is, nearest first.
std::vector<std::size_t> dragged_into_full(const model::Pipeline& pipeline, std::size_t root);

}  // namespace dtplan::refresh

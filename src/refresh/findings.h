#pragma once

#include "catalog/catalog.h"
#include "model/pipeline.h"

namespace dtplan::refresh {

// What is worth telling about a decided pipeline: one finding for each table and rule, and one for a whole chain of
// FULL tables, at its root.
std::vector<Finding> findings(const model::Pipeline& pipeline, const catalog::Catalog& catalog);

// The way from a table's definition to one of its reasons.
std::vector<Label> trail(const model::Table& table, const model::Reason& reason);

// The AUTO tables that would be incremental but for this FULL one, nearest first.
std::vector<std::size_t> dragged_into_full(const model::Pipeline& pipeline, std::size_t root);

}  // namespace dtplan::refresh

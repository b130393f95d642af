#pragma once

#include <span>
#include <vector>

#include "model/pipeline.h"

namespace dtplan::refresh {

// Sets each table's outcome from its declared mode, its obstacles and the tables above it. `order` lists every table,
// each after those it reads (through boundaries too) wherever no cycle prevents it. `graph_reasons` holds, for each
// table, what only the graph shows: cycles and wrong lags.
void decide(model::Pipeline& pipeline, std::span<const std::size_t> order,
            std::span<const std::vector<model::Reason>> graph_reasons);

}  // namespace dtplan::refresh

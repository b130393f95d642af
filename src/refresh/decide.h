#pragma once

#include <span>
#include <vector>

#include "model/pipeline.h"

namespace dtplan::refresh {

// Sets each table's outcome from its declared mode, its obstacles and its upstream tables. `order` lists all tables,
// upstream first except in a cycle; reads through refresh boundaries count too. `graph_reasons` holds each table's
// faults from the dependency graph: cycles and wrong lags.
void decide(model::Pipeline& pipeline, std::span<const std::size_t> order,
            std::span<const std::vector<model::Reason>> graph_reasons);

}  // namespace dtplan::refresh

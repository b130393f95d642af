#pragma once

#include <vector>

#include "model/pipeline.h"

namespace dtplan::schedule {

// The dependencies between dynamic tables that refresh together, at one data timestamp. Reads through a refresh
// boundary and the edges of cycles are left out, so the graph is acyclic. Everything is indexed like Pipeline::tables.
struct Graph {
  std::vector<std::vector<std::size_t>> upstream;
  std::vector<std::vector<std::size_t>> consumers;  // leaves out dropped tables
  std::vector<bool> in_cycle;
  std::vector<std::size_t> order;  // each table after those it reads, through boundaries too where that is possible
};

using ReasonsByTable = std::vector<std::vector<model::Reason>>;

// Also adds a rejection reason to each table that is on a cycle.
Graph build_graph(const model::Pipeline& pipeline, ReasonsByTable& reasons);

}  // namespace dtplan::schedule

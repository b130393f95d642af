#pragma once

#include "cost/plan.h"

namespace dtplan::cost {

// Fills gaps in the settings with figures from the repository, and records where each came from.
void take_from_repository(const model::Pipeline& pipeline, Inputs& inputs);

// Lists where the figures from the repository came from, such as "the size of `X` comes from dbt's catalog.json".
void list_origins(const Problem& problem, std::vector<Assumption>& list);

// Whether the source changes only when the project runs: a seed, or a table that each run rebuilds.
bool follows_runs(const model::Source& source);

}  // namespace dtplan::cost

#pragma once

#include "model/tasks.h"
#include "pipelines/dataflow.h"

namespace dtplan::pipelines {

// Adds the tasks to a pipeline, and any warehouses and source tables that it does not list yet.
void add_tasks(const Dataflow& dataflow, std::span<const std::string> project_roots, model::Pipeline& pipeline);

}  // namespace dtplan::pipelines

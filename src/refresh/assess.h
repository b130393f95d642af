#pragma once

#include "model/pipeline.h"
#include "resolve/resolve.h"

namespace dtplan::refresh {

// Runs the rules on every dynamic table, and gives the pipeline whose outcomes `decide` then settles.
model::Pipeline assess(const resolve::Resolved& resolved, std::span<const std::string> project_roots, unsigned jobs);

}  // namespace dtplan::refresh

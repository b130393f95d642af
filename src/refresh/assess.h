#pragma once

#include "model/pipeline.h"
#include "resolve/resolve.h"

namespace dtplan::refresh {

// Binds every definition and runs the rules on every dynamic table. The tables have no outcomes until `decide` runs.
model::Pipeline assess(resolve::Resolved& resolved, std::span<const std::string> project_roots, unsigned jobs);

// What stands in the way of a dynamic table that reads the view. Call it after `assess`.
std::vector<model::Reason> obstacles_passed_on(const resolve::Resolved& resolved, const catalog::Object& view);

}  // namespace dtplan::refresh

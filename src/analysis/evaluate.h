#pragma once

#include <vector>

#include "model/pipeline.h"
#include "settings/settings.h"

namespace dtplan::analysis {

struct Evaluation {
  std::vector<Finding> findings;  // about schedules and costs
};

// Decides each table's outcome, then schedules and prices the pipeline. May be run again on a changed copy.
Evaluation evaluate(model::Pipeline& pipeline, const settings::Settings& settings);

}  // namespace dtplan::analysis

#pragma once

#include "model/pipeline.h"
#include "pipelines/world.h"
#include "settings/settings.h"

namespace dtplan::pipelines {

// Runs every rule. The outcomes of the pipeline's tables must have been decided.
std::vector<Finding> check(const World& world, const catalog::Catalog& catalog, const model::Pipeline& pipeline,
                           const settings::Settings& settings);

}  // namespace dtplan::pipelines

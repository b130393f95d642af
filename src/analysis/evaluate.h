#pragma once

#include <vector>

#include "cost/plan.h"
#include "model/pipeline.h"
#include "settings/settings.h"

namespace dtplan::analysis {

// Everything in it is indexed like the pipeline's tables, sources and warehouses.
struct Evaluation {
  schedule::Graph graph;
  std::vector<schedule::Demand> demands;
  cost::Inputs inputs;
  cost::Plan plan;
  bool over_budget = false;       // fails `check`, though the finding that says so is only likely
  std::vector<Finding> findings;  // about schedules and costs

  cost::Problem problem(const model::Pipeline& pipeline) const { return {pipeline, graph, demands, inputs}; }
};

// Decides each table's outcome, then schedules and prices the pipeline. May be run again on a changed copy. Throws
// Error for a setting that matches no object, or several.
Evaluation evaluate(model::Pipeline& pipeline, const settings::Settings& settings);

// The two halves of evaluate(). The second does not modify the pipeline, so other threads may read it meanwhile.
Evaluation decide_and_propagate(model::Pipeline& pipeline, const settings::Settings& settings);
void price(const model::Pipeline& pipeline, const settings::Settings& settings, unsigned jobs, Evaluation& evaluation);

// A faster evaluate() for searches. It fills in only `plan.expected` of the plan, and makes no findings.
Evaluation evaluate_expected(model::Pipeline& pipeline, const settings::Settings& settings);

}  // namespace dtplan::analysis

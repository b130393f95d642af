#include "analysis/evaluate.h"

#include "cost/findings.h"
#include "refresh/decide.h"

namespace dtplan::analysis {

Evaluation decide_and_propagate(model::Pipeline& pipeline, const settings::Settings& settings) {
  schedule::ReasonsByTable reasons(pipeline.tables.size());
  Evaluation evaluation{.graph = schedule::build_graph(pipeline, reasons)};
  schedule::check_lags(pipeline, evaluation.graph, reasons);
  refresh::decide(pipeline, evaluation.graph.order, reasons);
  evaluation.inputs = cost::match_settings(pipeline, settings, evaluation.findings);
  evaluation.demands =
      schedule::propagate_lags(pipeline, evaluation.graph, cost::cadences(pipeline, evaluation.inputs));
  return evaluation;
}

void price(const model::Pipeline& pipeline, const settings::Settings& settings, unsigned jobs, Evaluation& evaluation) {
  const cost::Problem problem = evaluation.problem(pipeline);
  evaluation.plan = cost::make_plan(problem, jobs);
  evaluation.over_budget = cost::exceeds(evaluation.plan, settings.budget);
  cost::find_schedule_problems(problem, evaluation.plan, evaluation.findings);
  cost::find_waste(problem, evaluation.plan, settings.budget, evaluation.findings);
}

Evaluation evaluate(model::Pipeline& pipeline, const settings::Settings& settings) {
  Evaluation evaluation = decide_and_propagate(pipeline, settings);
  price(pipeline, settings, 1, evaluation);
  return evaluation;
}

Evaluation evaluate_expected(model::Pipeline& pipeline, const settings::Settings& settings) {
  Evaluation evaluation = decide_and_propagate(pipeline, settings);
  evaluation.plan.expected = cost::run_scenario(evaluation.problem(pipeline));
  evaluation.findings.clear();
  return evaluation;
}

}  // namespace dtplan::analysis

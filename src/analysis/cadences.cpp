#include "analysis/cadences.h"

#include <algorithm>
#include <array>

#include "analysis/compilation.h"
#include "analysis/what_if.h"
#include "base/parallel.h"
#include "model/tasks.h"

namespace dtplan::analysis {
namespace {

constexpr auto usual_cadences = std::to_array<std::pair<std::string_view, double>>(
    {{"continuous", 0}, {"15 minutes", 900}, {"1 hour", 3600}, {"1 day", cost::day}});

// Pricing one cadence holds three simulations of every table in memory, so a huge project prices one at a time.
constexpr std::size_t most_tables_at_once = 20'000;

bool rests_on_unknown_cadence(const Analysis& analysis) {
  const Evaluation& evaluation = analysis.evaluation;
  for (std::size_t i = 0; i < evaluation.plan.tables.size(); ++i) {
    const cost::TablePlan& table = evaluation.plan.tables[i];
    if (table.guessed_loads && table.credits && evaluation.plan.expected.timings[i].runs) return true;
  }
  const auto is_unknown = [&](const model::Input& gate) {
    return gate.kind == model::Input::Kind::source && !evaluation.inputs.sources[gate.index].loads_every_seconds;
  };
  return std::ranges::any_of(model::tasks_of(analysis.pipeline).all, [&](const model::Task& task) {
    return task.runs() && std::ranges::any_of(task.gates, is_unknown);
  });
}

}  // namespace

std::vector<CadenceBill> bills_by_cadence(const Analysis& analysis) {
  if (!rests_on_unknown_cadence(analysis)) return {};
  std::vector<CadenceBill> bills(usual_cadences.size());
  const unsigned jobs = analysis.compilation->request.input.jobs;
  const unsigned rows_at_once = at_most(jobs, most_tables_at_once / (analysis.pipeline.tables.size() + 1));
  parallel_for(bills.size(), rows_at_once, [&](std::size_t row) {
    const auto [name, seconds] = usual_cadences[row];
    bills[row] = {name, totals_with(analysis, analysis.settings, seconds, rows_at_once == 1 ? jobs : 1)};
  });
  return bills;
}

}  // namespace dtplan::analysis

#include "optimize/search.h"

#include <algorithm>

#include "analysis/what_if.h"

namespace dtplan::optimize {

Search::Search(const analysis::Analysis& deployed)
    : deployed_(deployed),
      pipeline_(deployed.pipeline),
      trial_(deployed.pipeline),
      settings_(analysis::anchored_settings(deployed)),
      evaluation_(deployed.evaluation),
      listed_(pipeline_.tables.size()) {
  for (const std::size_t table : deployed.listed) listed_[table] = true;
}

bool Search::is_acceptable(const analysis::Evaluation& changed, std::size_t table, Limit limit) const {
  const analysis::Evaluation& original = deployed_.evaluation;
  const cost::Scenario& scenario = changed.plan.expected;
  const model::Table& before = deployed_.pipeline.tables[table];
  if (cost::exists(before) != cost::exists(trial_.tables[table])) return false;
  if (scenario.timings[table].runs != original.plan.expected.timings[table].runs) return false;
  if (!scenario.timings[table].period) return true;

  const double old_lag = *original.demands[table].lag;
  const double old_peak = original.plan.expected.tables[table].peak_lag;
  const double lag = *changed.demands[table].lag;
  const double peak = scenario.tables[table].peak_lag;
  if (peak >= lag && (old_peak < old_lag || peak > old_peak * 1.001)) return false;
  const double unstated_need = before.lag.kind == model::Lag::Kind::downstream ? lag : old_lag;
  return limit == Limit::none ||
         lag <= std::max(old_lag, changed.inputs.tables[table].needed_lag_seconds.value_or(unstated_need));
}

std::optional<Change> Search::attempt(const Edits& edits, Limit limit) {
  const auto is_settled = [&](const Edit& edit) { return changed_.contains({edit.kind, edit.object}); };
  if (edits.empty() || (limit == Limit::needed_lag && std::ranges::any_of(edits, is_settled))) return std::nullopt;
  ++attempts_;
  apply_edits(edits, trial_);
  last_attempt_.reset();
  const analysis::Evaluation& changed =
      last_attempt_.emplace(edits, analysis::evaluate_expected(trial_, settings_)).evaluation;
  revert_edits(edits, pipeline_, trial_);

  const cost::Scenario& now = evaluation_.plan.expected;
  Change change{.edits = edits,
                .credits = now.credits - changed.plan.expected.credits,
                .storage_bytes = now.storage.total() - changed.plan.expected.storage.total()};
  for (std::size_t table = 0; table < listed_.size(); ++table) {
    if (!is_acceptable(changed, table, limit)) return std::nullopt;
    const bool freed = trial_.tables[table].outcome.verdict != pipeline_.tables[table].outcome.verdict;
    if (freed && table != edits.front().object) change.also_incremental.push_back(table);
  }
  return change;
}

void Search::keep(const Edits& edits) {
  apply_edits(edits, pipeline_);
  apply_edits(edits, trial_);
  for (const Edit& edit : edits) changed_.emplace(edit.kind, edit.object);
  if (last_attempt_ && last_attempt_->edits == edits) {
    evaluation_ = std::move(last_attempt_->evaluation);
    for (std::size_t i = 0; i < pipeline_.tables.size(); ++i) pipeline_.tables[i].outcome = trial_.tables[i].outcome;
  } else {
    evaluation_ = analysis::evaluate_expected(pipeline_, settings_);
  }
  last_attempt_.reset();
}

double Search::worth(const Change& change) const {
  const cost::Inputs& inputs = evaluation_.inputs;
  const double dollars = change.storage_bytes / cost::terabyte * inputs.storage_price();
  return change.credits + dollars / std::max(0.01, inputs.credit_price());
}

// A smaller saving is within the simulation's error, and not worth a deployment.
bool Search::is_worthwhile(const std::optional<Change>& change) const {
  const double least = std::clamp(0.01 * evaluation_.plan.expected.credits, 0.05, 5.0);
  return change && change->credits > -1e-6 && worth(*change) >= least;
}

}  // namespace dtplan::optimize

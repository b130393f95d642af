#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

bool is_join(const resolve::Step& step) {
  using enum model::Operator::Kind;
  return !step.is_incidental && (step.kind == inner_join || step.kind == outer_join || step.kind == cross_join);
}

bool counts(const resolve::Step& step) {
  using enum model::Operator::Kind;
  return is_join(step) ||
         (!step.is_incidental && (step.kind == group || step.kind == window || step.kind == top_per_key));
}

// Shapes for which no public report shows what AUTO chooses, so the count of operators is only a guess.
bool is_unobserved(const resolve::Step& step, bool in_view, int weight_below) {
  using enum model::Operator::Kind;
  if (is_join(step)) return in_view || !step.on_equality || step.on_group_key;
  return (step.kind == distinct && !step.ends_union) || (step.kind == union_all && weight_below > 0);
}

}  // namespace

void complex_query(const Table& table, Report report) {
  if (!table.summary() || table.model.custom) return;
  using enum model::Operator::Kind;
  const std::span<const PlacedStep> steps = table.steps;
  const auto add = [&](model::Obstacle obstacle, const PlacedStep& at, std::string message) {
    report.add(obstacle, at.step->span, std::move(message), likely).via = table.trail(table.reached[at.reached]);
  };

  std::vector<int> weights(steps.size());
  const PlacedStep* tipping = nullptr;
  const PlacedStep* unobserved = nullptr;
  const PlacedStep* expansion = nullptr;
  bool beside_expansion = false;  // AUTO's choice is known only for FLATTEN alone or with QUALIFY
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const resolve::Step& step = *steps[i].step;
    int below = 0;
    for (const std::uint32_t child : steps[i].children)
      below = step.kind == union_all ? std::max(below, weights[child]) : below + weights[child];
    // In one report, AUTO chose INCREMENTAL for a grouped subquery that is joined on its keys.
    const bool is_free = step.on_group_key && below == 1;
    weights[i] = std::min(2, below + (counts(step) && !is_free ? 1 : 0));
    if (step.kind == flatten) expansion = &steps[i];
    beside_expansion |= counts(step) && step.kind != top_per_key;
    if (!tipping && weights[i] > 1 && counts(step)) tipping = &steps[i];
    if (!unobserved && is_unobserved(step, steps[i].reached > 0, below)) unobserved = &steps[i];
    if (step.kind == scalar_aggregate)
      add(model::Obstacle::complex, steps[i], "AUTO counts an aggregate with no GROUP BY as a complex query");
    if (step.kind == unpartitioned_window)
      add(model::Obstacle::complex, steps[i], "AUTO counts a window with no PARTITION BY as a complex query");
  }
  if (!unobserved && beside_expansion) unobserved = expansion;
  if (tipping)
    add(model::Obstacle::complex, *tipping, "AUTO counts more than one join, grouping or window as a complex query");
  if (unobserved)
    add(model::Obstacle::doubt, *unobserved, "it is not known whether AUTO counts this as a complex query");
}

}  // namespace dtplan::refresh

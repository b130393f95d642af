#include "change/fix/pins.h"

#include <algorithm>

namespace dtplan::change {

void visit_cautious_tables(const analysis::Analysis& analysis,
                           const std::function<bool(const model::Table&, bool)>& accept) {
  using model::Obstacle;
  using model::Verdict;
  const auto& tables = analysis.pipeline.tables;
  std::vector<bool> cured(tables.size());
  for (const std::size_t index : analysis.evaluation.graph.order) {
    const model::Table& table = tables[index];
    if (table.declared_mode != model::Mode::automatic || table.outcome.verdict != Verdict::full) continue;
    const auto has = [&](Obstacle kind) {
      return std::ranges::contains(table.obstacles, kind, &model::Reason::obstacle);
    };
    bool is_free = !has(Obstacle::blocker) && !has(Obstacle::unknown);
    bool needs_pin = has(Obstacle::complex);
    bool follows = false;
    for (const model::Input& input : table.inputs) {
      if (input.kind != model::Input::Kind::dynamic_table) continue;
      const model::Table& above = tables[input.index];
      follows |= cured[input.index];
      if (cured[input.index] || above.outcome.verdict == Verdict::incremental) continue;
      // A FULL table with a key or a frozen region can have an incremental reader, but only if the reader is pinned.
      is_free &= above.outcome.verdict == Verdict::full && (above.frozen || above.key == model::Key::derived);
      needs_pin = true;
    }
    cured[index] = is_free && (!needs_pin || accept(table, follows));
  }
}

}  // namespace dtplan::change

#include "refresh/decide.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::refresh {
namespace {

using model::Mode;
using model::Obstacle;
using model::Outcome;
using model::Reason;
using model::Verdict;
using Reasons = std::vector<Reason>;

// The best confidence among the reasons of those kinds, if there are any.
std::optional<Confidence> strongest(const Reasons& reasons, std::initializer_list<Obstacle> kinds) {
  std::optional<Confidence> best;
  for (const Reason& reason : reasons) {
    if (std::ranges::contains(kinds, reason.obstacle))
      best = std::min(best.value_or(Confidence::unknown), reason.confidence);
  }
  return best;
}

bool admits_incremental_readers(const model::Table& full) { return full.frozen || full.key == model::Key::derived; }

// The obstacle, if any, that an upstream table causes for its reader. `automatic` is true for a reader whose mode is
// AUTO, and false for one that asks for incremental refresh.
std::optional<Reason> upstream_reason(const model::Table& upstream, const model::Input& input, bool automatic) {
  const Outcome& outcome = upstream.outcome;
  const auto reason = [&](const char* rule, Obstacle obstacle, Confidence confidence, std::string_view what) {
    return Reason{.rule = rule,
                  .obstacle = obstacle,
                  .confidence = confidence,
                  .message = fmt("it reads `{}`, {}", upstream.name.text(), what),
                  .span = input.span,
                  .subject = upstream.name.text(),
                  .upstream = input.index};
  };
  if (!automatic && admits_incremental_readers(upstream) && outcome.verdict != Verdict::rejected) return std::nullopt;
  switch (outcome.verdict) {
    case Verdict::incremental:
      if (outcome.confidence == Confidence::certain) return std::nullopt;
      return reason("upstream-uncertain", Obstacle::doubt, Confidence::likely,
                    "which is only likely to be incremental");
    case Verdict::rejected:
      return reason("upstream-uncertain", Obstacle::doubt, Confidence::likely, "which must be fixed first");
    case Verdict::unknown:
      return reason("upstream-uncertain", Obstacle::unknown, Confidence::unknown, "whose mode is not known");
    case Verdict::full: break;
  }
  const bool unsettled = input.boundary || (!automatic && upstream.key == model::Key::possible);
  Reason full =
      reason("full-upstream", Obstacle::upstream,
             std::max({outcome.confidence, input.match, unsettled ? Confidence::likely : Confidence::certain}),
             automatic ? "which is FULL" : "which is FULL and has no derived key or frozen region");
  full.is_unsettled = unsettled || outcome.confidence != Confidence::certain;
  return full;
}

Reasons upstream_reasons(const model::Pipeline& pipeline, const model::Table& table, bool automatic,
                         const std::vector<bool>& decided) {
  Reasons reasons;
  for (const model::Input& input : table.inputs) {
    if (table.custom || input.kind != model::Input::Kind::dynamic_table || !decided[input.index]) continue;
    if (auto reason = upstream_reason(pipeline.tables[input.index], input, automatic)) {
      reasons.push_back(std::move(*reason));
    }
  }
  return reasons;
}

void keep_only(Reasons& reasons, std::initializer_list<Obstacle> kinds) {
  std::erase_if(reasons, [&](const Reason& reason) { return !std::ranges::contains(kinds, reason.obstacle); });
}

Outcome outcome_of(const model::Table& table, Reasons reasons) {
  using enum Obstacle;
  const auto mode = table.declared_mode;
  const bool automatic = mode == Mode::automatic;
  const auto conclude = [&](Verdict verdict, std::optional<Mode> shown, Confidence confidence,
                            std::initializer_list<Obstacle> kinds) {
    keep_only(reasons, kinds);
    return Outcome{.verdict = verdict, .refresh_mode = shown, .confidence = confidence, .reasons = std::move(reasons)};
  };

  const bool asks_incremental = mode && !automatic && mode != Mode::full;
  const auto rejection =
      asks_incremental ? strongest(reasons, {forbidden, blocker, upstream}) : strongest(reasons, {forbidden});
  if (rejection) return conclude(Verdict::rejected, {}, *rejection, {forbidden, blocker, upstream, complex});

  const bool in_the_dark = strongest(reasons, {unknown}).has_value();
  if (!mode || (in_the_dark && table.operators.empty())) {
    return conclude(Verdict::unknown, {}, Confidence::unknown, {blocker, upstream, unknown});
  }
  if (mode == Mode::full) return conclude(Verdict::full, Mode::full, Confidence::certain, {blocker, upstream});
  if (const auto fallback = strongest(reasons, {blocker, upstream, complex})) {
    return conclude(Verdict::full, Mode::full, *fallback, {blocker, upstream, complex});
  }
  if (in_the_dark) return conclude(Verdict::unknown, {}, Confidence::unknown, {unknown, doubt});

  const Mode shown = table.custom ? Mode::custom_incremental : automatic ? Mode::adaptive : *mode;
  return conclude(Verdict::incremental, shown, strongest(reasons, {doubt}) ? Confidence::likely : Confidence::certain,
                  {doubt});
}

// Query complexity affects only AUTO's choice, so it does not apply to a table with an explicit mode.
bool concerns_only_auto(const Reason& reason) {
  return reason.obstacle == Obstacle::complex || reason.rule == "complex-query";
}

}  // namespace

void decide(model::Pipeline& pipeline, std::span<const std::size_t> order, std::span<const Reasons> graph_reasons) {
  using enum Obstacle;
  std::vector<bool> decided(pipeline.tables.size());
  for (const std::size_t index : order) {
    model::Table& table = pipeline.tables[index];
    const bool automatic = table.declared_mode == Mode::automatic;

    Reasons reasons = upstream_reasons(pipeline, table, false, decided);
    const bool could_be_incremental =
        !strongest(reasons, {upstream, unknown}) && !strongest(table.obstacles, {forbidden, blocker, unknown});
    if (automatic) reasons = upstream_reasons(pipeline, table, true, decided);
    for (const Reason& reason : table.obstacles) {
      if (reason.obstacle != slow && (automatic || !concerns_only_auto(reason))) reasons.push_back(reason);
    }
    reasons.append_range(graph_reasons[index]);
    std::ranges::stable_sort(reasons, [](const Reason& a, const Reason& b) {
      return a.obstacle != b.obstacle ? a.obstacle < b.obstacle : comes_before(a.span, b.span);
    });

    table.outcome = outcome_of(table, std::move(reasons));
    table.outcome.could_be_incremental = could_be_incremental;
    decided[index] = true;
  }
}

}  // namespace dtplan::refresh

#include "optimize/optimize.h"

#include <algorithm>
#include <cmath>

#include "base/masking.h"
#include "base/progress.h"
#include "base/text.h"
#include "optimize/describe.h"
#include "optimize/search.h"
#include "optimize/statements.h"

namespace dtplan::optimize {
namespace {

using analysis::Analysis;

// Each attempt plans the whole project, so larger projects get fewer. The limit is a count and not a time, to keep the
// result repeatable.
std::size_t attempts_for(const Analysis& analysis) {
  return std::clamp<std::size_t>(400'000 / std::max<std::size_t>(1, analysis.pipeline.tables.size()), 24, 2000);
}

// Drops the edits of a joint change that add nothing to it.
Change trimmed(Search& search, Change change, Search::Limit limit) {
  constexpr std::size_t most_edits = 16;
  for (std::size_t i = change.edits.size(); i-- > 0 && change.edits.size() > 1 && change.edits.size() <= most_edits;) {
    Edits fewer = change.edits;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    const auto without = search.attempt(fewer, limit);
    if (without && without->credits >= 0.995 * change.credits) change = *without;
  }
  return change;
}

class Greedy {
 public:
  Greedy(Search& search, std::size_t attempts) : search_(search), attempts_(attempts) {}

  std::vector<Edits> run() {
    while (search_.attempts() < attempts_) {
      if (!take_best(single_changes(search_.current())) && !take_joint_change()) return chosen_;
    }
    cut_short = true;
    return chosen_;
  }

  bool cut_short = false;

 private:
  // Takes the best candidates first, and skips any that an earlier change has made less valuable.
  bool take_best(std::vector<Candidate> candidates) {
    std::ranges::stable_sort(candidates, std::greater{}, &Candidate::promise);
    const std::size_t affordable = std::max<std::size_t>(8, (attempts_ - search_.attempts()) / 3);
    const std::size_t stop = search_.attempts() + affordable;
    std::vector<Change> ranked;
    for (const Candidate& candidate : candidates) {
      cut_short = cut_short || search_.attempts() == stop;
      if (search_.attempts() == stop) break;
      if (const auto change = search_.attempt(candidate.edits); search_.is_worthwhile(change))
        ranked.push_back(*change);
    }
    std::ranges::stable_sort(ranked, std::greater{}, [&](const Change& change) { return search_.worth(change); });
    for (const Change& change : ranked) {
      const auto now = &change == &ranked.front() ? change : search_.attempt(change.edits);
      if (search_.is_worthwhile(now) && search_.worth(*now) >= 0.9 * search_.worth(change)) keep(change.edits);
    }
    return !ranked.empty();
  }

  bool take_joint_change() {
    const auto change = search_.attempt(joint_change(search_.current()));
    if (!search_.is_worthwhile(change)) return false;
    keep(trimmed(search_, *change, Search::Limit::needed_lag).edits);
    return true;
  }

  void keep(const Edits& edits) {
    search_.keep(edits);
    chosen_.push_back(edits);
  }

  Search& search_;
  std::size_t attempts_;
  std::vector<Edits> chosen_;
};

// A later change can make an earlier one pointless, as when it empties a warehouse that was resized.
void drop_pointless(Search& search, std::vector<Edits>& chosen) {
  if (chosen.size() < 2) return;
  const auto worth_without = [&](std::size_t skipped) {
    Edits all;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      if (i != skipped) all.append_range(chosen[i]);
    }
    const auto change = search.attempt(all);
    return change ? search.worth(*change) : 0;
  };
  const double whole = worth_without(chosen.size());
  for (std::size_t i = 0; i + 1 < chosen.size();) {
    if (worth_without(i) >= whole - 1e-6) {
      chosen.erase(chosen.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      ++i;
    }
  }
}

// The only certain effect of TRANSIENT is on fail-safe bytes, so tables are ranked by those, with no simulation.
std::vector<Edits> transient_candidates(const Current& current) {
  constexpr std::size_t most = 10;
  const auto fail_safe = [&](std::size_t table) {
    return current.evaluation.plan.expected.tables[table].storage.fail_safe;
  };
  std::vector<std::size_t> tables;
  for (std::size_t table = 0; table < current.listed.size(); ++table) {
    if (current.listed[table] && fail_safe(table) > 0 && can_be_transient(current.pipeline.tables[table]))
      tables.push_back(table);
  }
  std::ranges::stable_sort(tables, std::greater{}, fail_safe);
  std::vector<Edits> candidates;
  for (const std::size_t table : std::span(tables).first(std::min(most, tables.size()))) {
    candidates.push_back({{Edit::Kind::transient, table}});
  }
  return candidates;
}

void add_trade_offs(Search& search, std::size_t attempts, Advice& advice) {
  constexpr std::size_t most = 8;
  const std::size_t stop = search.attempts() + attempts;
  for (const std::vector<Candidate>& ladder : trade_off_ladders(search.current())) {
    for (const Candidate& rung : ladder) {
      if (search.attempts() >= stop) break;
      const auto change = search.attempt(rung.edits, Search::Limit::none);
      if (!search.is_worthwhile(change) || change->credits < 0.1 * rung.promise) continue;
      Change least = trimmed(search, *change, Search::Limit::none);
      if (!std::ranges::contains(advice.trade_offs, least.edits, &Change::edits))
        advice.trade_offs.push_back(std::move(least));
      break;
    }
  }
  advice.cut_short = advice.cut_short || search.attempts() >= stop;
  std::ranges::stable_sort(advice.trade_offs, std::greater{}, &Change::credits);
  advice.trade_offs.resize(std::min(most, advice.trade_offs.size()));
  for (Change& change : advice.trade_offs) describe(search.current(), change);
}

// The script may run against any database (dev or prod), so its comments name a table by its file and line, and leave
// the database out.
std::string short_title(const model::Pipeline& pipeline, const Change& change) {
  const Edit& first = change.edits.front();
  if (first.is_of_warehouse()) return fmt("Change a warehouse's {}", option_of(first));
  if (first.kind == Edit::Kind::warehouse)
    return fmt("Move the table at {} to another warehouse", dtplan::describe(pipeline.tables[first.object].span));
  const model::Table& table = pipeline.tables[change.edits.front().object];
  std::string title = change.title;
  if (const auto at = title.find('`' + table.name.text()); at != std::string::npos)
    title.replace(at + 1, table.name.text().size(),
                  name_to_show(table.span.text(), quote_identifier(table.name.object)));
  return fmt("{} ({})", title, dtplan::describe(table.span));
}

void add_joint_saving(const Analysis& analysis, Search& search, Advice& advice) {
  const analysis::Evaluation after = search.evaluate_fully();
  const cost::Plan& before = analysis.evaluation.plan;
  advice.after = after.plan.totals;
  advice.credits_saved = difference(before.totals.credits, advice.after.credits);
  advice.storage_bytes_saved = difference(before.totals.storage_bytes, advice.after.storage_bytes);
  for (std::size_t table = 0; table < before.tables.size(); ++table) {
    const double seconds = after.plan.expected.timings[table].execution;
    const bool moved = std::abs(seconds - before.expected.timings[table].execution) > 1e-6;
    if (moved && after.inputs.tables[table].refresh_seconds) advice.remeasurements.push_back({table, seconds});
  }
}

void add_savings_alone(const Analysis& analysis, Advice& advice) {
  std::optional<Search> unchanged;
  if (!advice.changes.empty()) unchanged.emplace(analysis);
  for (auto* changes : {&advice.changes, &advice.trade_offs}) {
    for (Change& change : *changes) {
      const auto alone = unchanged ? unchanged->attempt(change.edits, Search::Limit::none) : std::optional(change);
      if (!alone) continue;
      change.credits_alone = alone->credits;
      change.storage_bytes_alone = alone->storage_bytes;
    }
  }
}

}  // namespace

Advice advise(const Analysis& analysis) {
  const Activity activity("looking for savings");
  Advice advice;
  std::vector<Edits> chosen;
  {
    Search exploration(analysis);
    Greedy greedy(exploration, attempts_for(analysis));
    chosen = greedy.run();
    advice.cut_short = greedy.cut_short;
  }
  const Statements statements(analysis);
  const auto steps = [&](std::span<const Change> changes) {
    return statements.steps(changes, analysis.evaluation.graph.order);
  };
  std::optional<Search> tried;
  // First check the whole script for new errors in one analysis. If it adds any, start again and check after each
  // change, to find which to decline.
  for (const bool one_by_one : {false, true}) {
    Search& search = tried.emplace(analysis);
    if (!one_by_one) drop_pointless(search, chosen);
    advice.changes.clear();
    advice.declined.clear();
    const auto take = [&](const Edits& edits, bool if_worthwhile) {
      auto change = search.attempt(edits);
      if (!change || ((if_worthwhile || !advice.declined.empty()) && !search.is_worthwhile(change))) return;
      describe(search.current(), *change);
      auto why = statements.loss(*change);
      advice.changes.push_back(std::move(*change));
      if (const auto error = !why && one_by_one ? error_added_by(steps(advice.changes), analysis) : std::nullopt)
        why = fmt("it would add an error: {}", *error);
      if (!why) return search.keep(edits);
      advice.declined.push_back(fmt("{}: {}.", short_title(analysis.pipeline, advice.changes.back()), *why));
      advice.changes.pop_back();
    };
    for (const Edits& edits : chosen) take(edits, false);
    for (const Edits& edits : transient_candidates(search.current())) take(edits, true);
    if (one_by_one || !error_added_by(steps(advice.changes), analysis)) break;
  }
  Search& search = *tried;
  advice.script = script_of(steps(advice.changes), true);
  std::ranges::stable_sort(advice.changes, std::greater{},
                           [](const Change& change) { return std::pair(change.credits, change.storage_bytes); });

  add_trade_offs(search, attempts_for(analysis) / 3, advice);
  add_joint_saving(analysis, search, advice);
  add_savings_alone(analysis, advice);
  for (auto* changes : {&advice.changes, &advice.trade_offs}) {
    for (Change& change : *changes) {
      change.basis = basis_of(analysis, change.edits);
      change.statements = script_of(steps({&change, 1}), false);
    }
  }
  return advice;
}

}  // namespace dtplan::optimize

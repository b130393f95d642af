#include "change/fix/steps.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "catalog/graph.h"
#include "change/fix/futility.h"
#include "knowledge/rule_pages.h"

namespace dtplan::change {
namespace {

using Indexes = std::set<std::size_t>;

constexpr std::size_t most_names_in_description = 3;

auto tables_read_by(const model::Table& table) {
  return table.inputs |
         std::views::filter([](const model::Input& input) { return input.kind == model::Input::Kind::dynamic_table; }) |
         std::views::transform(&model::Input::index);
}

std::string describe_step(std::span<const Fix* const> fixes) {
  std::vector<std::pair<std::string_view, std::vector<std::string>>> clauses;
  for (const Fix* fix : fixes) {
    for (const std::string& summary : fix->summaries) {
      auto clause = std::ranges::find(clauses, summary, &decltype(clauses)::value_type::first);
      if (clause == clauses.end()) clause = clauses.insert(clause, {summary, {}});
      clause->second.push_back(fmt("`{}`", fix->object));
    }
  }
  std::vector<std::string> parts;
  std::vector<std::string> last_names;
  for (const auto& [summary, names] : clauses) {
    if (std::exchange(last_names, names) == names) {
      parts.back() += fmt(", then {}", summary);
      continue;
    }
    const std::size_t more =
        names.size() > most_names_in_description + 1 ? names.size() - most_names_in_description : 0;
    parts.push_back(fmt("in {}{}, {}", join(std::span(names).first(names.size() - more), ", "),
                        more > 0 ? fmt(" and {} more", more) : "", summary));
  }
  std::string description = join(parts, "; ");
  description.front() = upper(description.front());
  return description;
}

// Fixes that only work together form one step. So do steps that need each other.
class StepPlanner {
 public:
  StepPlanner(const analysis::Analysis& analysis, const Fixes& fixes)
      : analysis_(analysis),
        tables_(analysis.pipeline.tables),
        fixes_(fixes.offered),
        gains_(analysis, *fixes.result, fixes.offered),
        groups_(fixes_.size()),
        fixes_of_table_(tables_.size()),
        ranks_(tables_.size()) {
    for (std::size_t i = 0; i < tables_.size(); ++i) ranks_[analysis.evaluation.graph.order[i]] = i;
    std::map<TableKey, std::size_t> first_fix;
    const auto tie = [&](const TableKey& key, std::size_t fix) {
      groups_.union_set(first_fix.try_emplace(key, fix).first->second, fix);
    };
    for (std::size_t i = 0; i < fixes_.size(); ++i) {
      std::set<TableKey> touched = {fixes_[i].subject};
      for (const Attempt& attempt : fixes_[i].attempts) touched.insert_range(attempt.aims);
      for (const TableKey& key : touched) {
        if (const auto table = gains_.index_before(key)) fixes_of_table_[*table].push_back(i);
      }
      tie(fixes_[i].subject, i);
      for (const TableKey& key : fixes_[i].names) tie(key, i);
      for (const TableKey& key : fixes_[i].makes) tie(key, i);
    }
  }

  std::vector<Step> run() && {
    do {
      find_needs();
    } while (!put_in_order());
    std::vector<Step> steps(order_.size());
    std::map<std::size_t, std::size_t> places;
    for (std::size_t i = 0; i < order_.size(); ++i) places[order_[i]] = i;
    for (std::size_t i = 0; i < fixes_.size(); ++i) steps[places[groups_.find_set(i)]].fixes.push_back(&fixes_[i]);
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      if (!gains_.is_freed(table) || nearest_[table].empty()) continue;
      Step& last = steps[std::ranges::max(nearest_[table] |
                                          std::views::transform([&](std::size_t group) { return places[group]; }))];
      last.frees.push_back(table);
      last.credits_delta += gains_.credits_delta(table);
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
      steps[i].number = i + 1;
      for (const std::size_t group : needs_[order_[i]]) steps[i].needs.push_back(places[group] + 1);
      std::ranges::sort(steps[i].needs);
      describe(steps[i]);
    }
    return steps;
  }

 private:
  void find_needs() {
    needs_.clear();
    nearest_.assign(tables_.size(), {});
    for (std::size_t i = 0; i < fixes_.size(); ++i) needs_[groups_.find_set(i)];
    for (const std::size_t table : analysis_.evaluation.graph.order) {
      Indexes above;
      for (const std::size_t input : tables_read_by(tables_[table])) {
        if (gains_.is_freed(input) && gains_.is_freed(table)) above.insert_range(nearest_[input]);
      }
      // A table's pin depends on the fixes to the views that it reads. Those fixes depend on nothing.
      Indexes own;
      for (const std::size_t fix : fixes_of_table_[table]) {
        const bool is_of_a_view = fixes_[fix].subject != TableKey(tables_[table].project, tables_[table].name);
        (is_of_a_view ? above : own).insert(groups_.find_set(fix));
      }
      for (const std::size_t group : own) {
        needs_[group].insert_range(above);
        needs_[group].erase(group);
      }
      nearest_[table] = own.empty() ? std::move(above) : std::move(own);
    }
  }

  // Orders the steps: roots first, then the ready step that frees the most tables. False if it had to merge a cycle.
  bool put_in_order() {
    std::map<std::size_t, std::ptrdiff_t> frees;
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      for (const std::size_t group : nearest_[table]) frees[group] += gains_.is_freed(table) ? 1 : 0;
    }
    std::vector<catalog::Edge> edges;
    std::map<std::size_t, std::size_t> waiting;
    std::set<std::tuple<bool, std::ptrdiff_t, std::size_t>> ready;
    for (const auto& [group, needs] : needs_) {
      for (const std::size_t need : needs) edges.push_back({need, group});
      if (needs.empty()) ready.emplace(false, -frees[group], group);
      if (!needs.empty()) waiting[group] = needs.size();
    }
    const catalog::Graph graph(fixes_.size(), edges);
    order_.clear();
    while (!ready.empty()) {
      order_.push_back(std::get<2>(ready.extract(ready.begin()).value()));
      for (const catalog::Edge& edge : graph.out_of(order_.back())) {
        if (--waiting[edge.to] > 0) continue;
        waiting.erase(edge.to);
        ready.emplace(true, -frees[edge.to], edge.to);
      }
    }
    for (const std::size_t group : waiting | std::views::keys) {
      const Indexes below(std::from_range, graph.reach({&group, 1}, {}));
      for (const std::size_t above : graph.reach({&group, 1}, {catalog::Graph::Direction::upstream})) {
        if (below.contains(above)) groups_.union_set(above, group);
      }
    }
    return waiting.empty();
  }

  void describe(Step& step) const {
    std::ranges::stable_sort(step.fixes, {}, [&](const Fix* fix) {
      const auto table = gains_.index_before(fix->subject);
      return std::tuple(table.transform([&](std::size_t index) { return ranks_[index]; }), !fix->is_new_file,
                        fix->summaries.empty());
    });
    std::vector<std::string> caveats;
    for (const Fix* fix : step.fixes) {
      if (step.rule.empty() && !fix->attempts.empty()) step.rule = fix->attempts.front().rule;
      step.safe &= fix->safe;
      step.delivery = std::max(step.delivery, fix->delivery);
      for (const std::string& caveat : fix->caveats) {
        if (!std::ranges::contains(caveats, caveat)) caveats.push_back(caveat);
      }
    }
    step.description = describe_step(step.fixes);
    step.caveat = join(caveats, "; ");
  }

  const analysis::Analysis& analysis_;
  const std::vector<model::Table>& tables_;
  const std::vector<Fix>& fixes_;
  Gains gains_;
  boost::disjoint_sets_with_storage<> groups_;  // groups of fixes; a group's id is the index of one of its fixes
  std::vector<std::vector<std::size_t>> fixes_of_table_;
  std::vector<std::size_t> ranks_;
  std::vector<Indexes> nearest_;  // for each table, the groups that change it, or else the nearest ones upstream
  std::map<std::size_t, Indexes> needs_;
  std::vector<std::size_t> order_;
};

// Says in full sentences why the table stays FULL, and what the user can do about it.
std::string decision_about(const model::Reason& reason, const std::string* declined) {
  std::string text = reason.upstream ? reason.message + ": make that table incremental, or give it a key with GROUP BY."
                                     : fmt("{}{}. {}", reason.message, declined ? ": " + *declined : "",
                                           knowledge::find_rule(reason.rule)->prose("Instead"));
  text.front() = upper(text.front());
  return text;
}

// Asks the user to decide only on the causes that no step could remove.
StillFull why_still_full(const model::Pipeline& pipeline, const model::Table& table, const Fixes& fixes) {
  const auto why_declined = [&](const model::Reason& reason) {
    const std::string* why = fixes.why_declined(table.name.text(), reason.rule);
    return why && *why != other_cause ? why : nullptr;
  };
  const auto gravity = [&](const model::Reason& reason) {
    const model::Table* above = reason.upstream ? &pipeline.tables[*reason.upstream] : nullptr;
    if (above) return !above->frozen && above->key != model::Key::derived ? 2 : 0;
    return reason.obstacle != model::Obstacle::blocker ? 0 : !has_rewrite(reason.rule) || why_declined(reason) ? 2 : 1;
  };
  const auto& reasons = table.outcome.reasons;
  const int gravest = reasons.empty() ? 0 : std::ranges::max(reasons | std::views::transform(gravity));
  StillFull still{&table};
  std::vector<std::string> decisions;
  if (table.declared_mode == model::Mode::full)
    decisions.emplace_back("It says REFRESH_MODE = FULL, and dtplan assumes that this is intended.");
  std::set<std::string_view> told;
  for (const model::Reason& reason : reasons) {
    if ((gravity(reason) > 0 || gravest == 0) && !std::ranges::contains(still.rules, reason.rule))
      still.rules.push_back(reason.rule);
    if (gravity(reason) == gravest && told.insert(reason.rule).second)
      decisions.push_back(decision_about(reason, why_declined(reason)));
  }
  for (const std::size_t input : tables_read_by(table)) {
    const model::Table& above = pipeline.tables[input];
    if (above.outcome.verdict == model::Verdict::rejected)
      decisions.insert(decisions.begin(),
                       fmt("It reads `{}`, which will not deploy: fix that first.", above.name.text()));
  }
  if (still.rules.empty()) still.rules.emplace_back("full-by-choice");
  still.why = join(decisions, " ");
  return still;
}

}  // namespace

Unblocking plan_steps(const analysis::Analysis& analysis, const Fixes& fixes) {
  Unblocking plan{analysis, fixes};
  const analysis::Analysis& result = fixes.result ? *fixes.result : analysis;
  if (fixes.result) plan.steps = StepPlanner(analysis, fixes).run();
  for (const Step& step : plan.steps) plan.credits_delta += step.credits_delta;
  const Indexes listed(std::from_range, result.listed);
  for (const std::size_t index : result.evaluation.graph.order) {
    const model::Table& table = result.pipeline.tables[index];
    if (listed.contains(index) && table.outcome.verdict == model::Verdict::full)
      plan.remaining.push_back(why_still_full(result.pipeline, table, fixes));
  }
  return plan;
}

void keep_remaining_above(Unblocking& plan, std::size_t table) {
  const analysis::Analysis& result = plan.fixes.result ? *plan.fixes.result : plan.analysis;
  const model::Table& was = plan.analysis.pipeline.tables[table];
  const model::Table* is = Gains(plan.analysis, result, plan.fixes.offered).successor({was.project, was.name});
  Indexes above;
  const auto index_of = [&](const model::Table* it) {
    return static_cast<std::size_t>(it - result.pipeline.tables.data());
  };
  if (is)
    above.insert_range(
        graph_of_tables(result.pipeline).reach(std::array{index_of(is)}, {catalog::Graph::Direction::upstream}));
  std::erase_if(plan.remaining, [&](const StillFull& still) { return !above.contains(index_of(still.table)); });
}

void keep_steps(Unblocking& plan, const Indexes& numbers) {
  plan.credits_delta = {};
  for (const std::size_t number : numbers) {
    if (number == 0 || number > plan.steps.size())
      throw Error(fmt("there is no step {}; the plan has {}", number, counted(plan.steps.size(), "step")));
    const Step& step = plan.steps[number - 1];
    for (const std::size_t need : step.needs) {
      if (!numbers.contains(need)) throw Error(fmt("step {} needs step {}; add that to --steps", number, need));
    }
    plan.credits_delta += step.credits_delta;
  }
  std::erase_if(plan.steps, [&](const Step& step) { return !numbers.contains(step.number); });
}

}  // namespace dtplan::change

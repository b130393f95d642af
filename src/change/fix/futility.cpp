#include "change/fix/futility.h"

#include <algorithm>

#include "change/fix/rewrite.h"

namespace dtplan::change {
namespace {

std::optional<std::size_t> find_table(const analysis::Analysis& analysis, const std::string& project,
                                      const Name& name) {
  const auto& tables = analysis.pipeline.tables;
  const auto namesakes = std::ranges::equal_range(tables, std::tie(project, name), {},
                                                  [](const model::Table& it) { return std::tie(it.project, it.name); });
  const auto found = std::ranges::find(namesakes, false, &model::Table::superseded);
  return found == namesakes.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - tables.begin()));
}

cost::Range share_of(const analysis::Analysis& analysis, std::size_t table) {
  return analysis.evaluation.plan.tables[table].credits.value_or(cost::Range{});
}

double busy_seconds_of(const analysis::Analysis& analysis, std::size_t table) {
  const cost::Scenario& scenario = analysis.evaluation.plan.expected;
  return scenario.tables[table].refreshes * scenario.timings[table].execution;
}

bool is_served(std::string_view rule, bool unsafe) {
  const auto serves = [&](const Rewrite& rewrite) {
    return (unsafe || rewrite.safe) && std::ranges::contains(rewrite.rules, rule);
  };
  return serves(clock_lifting()) || std::ranges::any_of(rewrites(), serves);
}

}  // namespace

bool has_rewrite(std::string_view rule) { return is_served(rule, true); }

std::vector<bool> tables_that_could_be_freed(const analysis::Analysis& analysis, bool unsafe) {
  const auto& tables = analysis.pipeline.tables;
  std::vector<bool> hopeful(tables.size());
  for (const std::size_t index : analysis.evaluation.graph.order) {
    const auto can_go = [&](const model::Reason& reason) {
      return reason.obstacle != model::Obstacle::blocker || is_served(reason.rule, unsafe);
    };
    const auto lets_it = [&](const model::Input& input) {
      if (input.kind != model::Input::Kind::dynamic_table) return true;
      const model::Table& above = tables[input.index];
      return hopeful[input.index] || above.outcome.verdict != model::Verdict::full || above.frozen ||
             above.key == model::Key::derived;
    };
    const model::Table& table = tables[index];
    hopeful[index] = table.declared_mode != model::Mode::full && std::ranges::all_of(table.obstacles, can_go) &&
                     std::ranges::all_of(table.inputs, lets_it);
  }
  return hopeful;
}

catalog::Graph graph_of_tables(const model::Pipeline& pipeline) {
  std::vector<catalog::Edge> edges;
  for (std::size_t i = 0; i < pipeline.tables.size(); ++i) {
    for (const model::Input& input : pipeline.tables[i].inputs) {
      if (input.kind == model::Input::Kind::dynamic_table) edges.push_back({input.index, i});
    }
  }
  return {pipeline.tables.size(), edges};
}

Gains::Gains(const analysis::Analysis& before, const analysis::Analysis& after, std::span<const Fix> fixes)
    : before_(before), after_(after) {
  for (const Fix& fix : fixes) {
    if (fix.base) bases_.emplace(fix.subject, *fix.base);
    for (const Attempt& attempt : fix.attempts) {
      if (attempt.added_table) added_.emplace(fix.subject, *attempt.added_table);
    }
  }
}

const model::Table* Gains::successor(const TableKey& table) const {
  const auto base = bases_.find(table);
  const auto index = find_table(after_, table.first, base == bases_.end() ? table.second : base->second);
  return index ? &after_.pipeline.tables[*index] : nullptr;
}

std::optional<std::size_t> Gains::index_before(const TableKey& table) const {
  return find_table(before_, table.first, table.second);
}

bool Gains::is_freed(std::size_t table) const {
  const model::Table& was = before_.pipeline.tables[table];
  const model::Table* is = was.superseded ? nullptr : successor({was.project, was.name});
  return is && was.outcome.verdict != model::Verdict::incremental && is->outcome.verdict == model::Verdict::incremental;
}

std::vector<std::size_t> Gains::heirs_of(std::size_t table) const {
  const model::Table& was = before_.pipeline.tables[table];
  const TableKey key{was.project, was.name};
  std::vector<std::size_t> heirs;
  if (const model::Table* is = successor(key))
    heirs.push_back(static_cast<std::size_t>(is - after_.pipeline.tables.data()));
  for (auto [entry, end] = added_.equal_range(key); entry != end; ++entry) {
    if (const auto index = find_table(after_, was.project, entry->second)) heirs.push_back(*index);
  }
  return heirs;
}

cost::Range Gains::credits_delta(std::size_t table) const {
  cost::Range after;
  for (const std::size_t heir : heirs_of(table)) after += share_of(after_, heir);
  return cost::difference(after, share_of(before_, table));
}

double Gains::busy_seconds_delta(std::size_t table) const {
  double after = 0;
  for (const std::size_t heir : heirs_of(table)) after += busy_seconds_of(after_, heir);
  return after - busy_seconds_of(before_, table);
}

std::map<std::string, std::string> futile_attempts(const analysis::Analysis& before, const analysis::Analysis& after,
                                                   std::span<const Fix> fixes, bool may_lack_pin) {
  const Gains gains(before, after, fixes);
  const catalog::Graph graph = graph_of_tables(before.pipeline);
  const auto is_incremental = [&](const TableKey& key) {
    const model::Table* table = gains.successor(key);
    return table && (table->outcome.verdict == model::Verdict::incremental ||
                     (may_lack_pin && table->outcome.could_be_incremental));
  };
  const auto raises_bill = [&](const Fix& fix) {
    const auto host = gains.index_before(fix.subject);
    if (!host) return false;
    double shares = 0;
    double seconds = 0;
    for (const std::size_t table : graph.reach({&*host, 1}, {})) {
      if (table != *host && !gains.is_freed(table)) continue;
      shares += gains.credits_delta(table).expected;
      seconds += gains.busy_seconds_delta(table);
    }
    // A higher share of the bill is not enough: an added table may only take over idle time that others paid for.
    return shares > 0 && (seconds > 0 || after.evaluation.plan.totals.credits.expected >
                                             before.evaluation.plan.totals.credits.expected + 1e-6);
  };
  std::map<std::string, std::string> futile;
  for (const Fix& fix : fixes) {
    for (const Attempt& attempt : fix.attempts) {
      if (std::ranges::none_of(attempt.aims, is_incremental)) {
        futile.emplace(attempt.key, other_cause);
      } else if (attempt.added_table && raises_bill(fix)) {
        futile.emplace(
            attempt.key,
            "moving the grouping into its own table would make this one incremental, but would raise the bill");
      }
    }
  }
  return futile;
}

}  // namespace dtplan::change

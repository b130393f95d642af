#include "analysis/explanation.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "knowledge/rule_pages.h"
#include "refresh/findings.h"

namespace dtplan::analysis {
namespace {

using model::Mode;
using model::Obstacle;
using model::Verdict;

std::string snowflake_says(const model::Reason& reason) {
  const auto* page = knowledge::find_rule(reason.rule);
  if (!page || reason.obstacle >= Obstacle::unknown) return {};
  std::string message(page->field("message"));
  if (const auto slot = message.find("{}"); slot != std::string::npos)
    message.replace(slot, 2, reason.subject.empty() ? "..." : reason.subject);
  const auto is_view = [](const model::Hop& hop) { return !hop.is_function; };
  if (const auto innermost = std::ranges::find_last_if(reason.via, is_view);
      !message.empty() && !innermost.empty() && reason.obstacle == Obstacle::blocker) {
    message += fmt(" (inside view '{}')", innermost.front().name);
  }
  return message;
}

// Breadth first, so each upstream table is visited once, by the shortest path.
std::vector<Cause> causes_of(const model::Pipeline& pipeline, std::size_t start) {
  struct Visit {
    std::size_t table;
    std::size_t from;
    const model::Reason* reason;  // the reason in visits[from].table that led here
  };
  std::vector<Visit> visits = {{start, 0, nullptr}};
  std::vector<bool> visited(pipeline.tables.size());
  visited[start] = true;
  const auto cause_at = [&](std::size_t visit, const model::Reason& reason) {
    Cause cause{.reason = &reason,
                .table = visits[visit].table,
                .trail = refresh::trail(pipeline.tables[visits[visit].table], reason),
                .snowflake_says = snowflake_says(reason)};
    std::vector<Label> way;
    for (std::size_t at = visit; at != 0; at = visits[at].from) {
      way.push_back(
          {visits[at].reason->span, fmt("reads the FULL table `{}`", pipeline.tables[visits[at].table].name.text())});
      cause.snowflake_says = snowflake_says(*visits[at].reason);
    }
    cause.trail.insert_range(cause.trail.begin(), way | std::views::reverse);
    return cause;
  };

  std::vector<Cause> causes;
  for (std::size_t i = 0; i < visits.size(); ++i) {
    for (const model::Reason& reason : pipeline.tables[visits[i].table].outcome.reasons) {
      const model::Table* above = reason.obstacle == Obstacle::upstream ? &pipeline.tables[*reason.upstream] : nullptr;
      if (above && !above->outcome.reasons.empty() && !visited[*reason.upstream]) {
        visited[*reason.upstream] = true;
        visits.push_back({*reason.upstream, i, &reason});
      }
      if (above && above->declared_mode != Mode::full) continue;
      causes.push_back(cause_at(i, reason));
      if (above) causes.back().trail.push_back({above->mode_span, "is FULL by choice"});
    }
  }
  return causes;
}

std::string describe_shape(const model::Operators& operators) {
  using enum model::Operator::Kind;
  const auto count = [&](std::initializer_list<model::Operator::Kind> kinds) {
    return static_cast<std::size_t>(std::ranges::count_if(
        operators, [&](const model::Operator& step) { return std::ranges::contains(kinds, step.kind); }));
  };
  std::vector<std::string> parts;
  for (const auto& [number, noun] : {std::pair(count({inner_join, outer_join, cross_join}), "join"),
                                     {count({group, scalar_aggregate, distinct}), "grouping"},
                                     {count({window, unpartitioned_window, top_per_key}), "window"},
                                     {count({union_all}), "union"},
                                     {count({flatten}), "FLATTEN"}}) {
    if (number > 0) parts.push_back(counted(number, noun));
  }
  return parts.empty() ? "only projects and filters" : "has " + join(parts, ", ");
}

std::vector<std::string> grounds_of(const model::Pipeline& pipeline, const model::Table& table) {
  if (table.outcome.verdict == Verdict::full && table.declared_mode == Mode::full) {
    return {table.outcome.could_be_incremental ? "It asks for FULL. Nothing stops it from being incremental."
                                               : "It asks for FULL."};
  }
  if (table.outcome.verdict != Verdict::incremental) return {};
  if (table.custom)
    return {"REFRESH USING says how to apply each change, so the limits on incremental queries do not apply."};

  std::vector<std::string> grounds = {
      fmt("With its views, the query {}, and holds nothing that blocks incremental refresh.",
          describe_shape(table.operators))};
  std::size_t incremental = 0;
  for (const model::Input& input : table.inputs) {
    if (input.kind == model::Input::Kind::source) {
      const model::Source& source = pipeline.sources[input.index];
      if (!source.span)
        grounds.push_back(
            fmt("`{}` is not defined in the project, so dtplan assumes that it is a plain table.", source.name.text()));
      continue;
    }
    const model::Table& above = pipeline.tables[input.index];
    if (above.outcome.verdict == Verdict::incremental) ++incremental;
    if (above.outcome.verdict != Verdict::full) continue;
    grounds.push_back(fmt("`{}` is FULL, but its {} lets this table find what changed.", above.name.text(),
                          above.frozen ? "frozen region" : "derived key"));
  }
  if (incremental > 0) grounds.push_back(fmt("It reads {}.", counted(incremental, "incremental dynamic table")));
  grounds.push_back(table.declared_mode == Mode::automatic
                        ? "AUTO picks ADAPTIVE for a query with at most one join, grouping or window."
                        : fmt("It asks for {}, so it stays incremental even where AUTO would choose FULL.",
                              table.declared_mode_written));
  return grounds;
}

}  // namespace

Explanation explain(const Analysis& analysis, std::size_t table) {
  const model::Pipeline& pipeline = analysis.pipeline;
  const model::Table& subject = pipeline.tables[table];
  Explanation explanation{
      .table = table, .causes = causes_of(pipeline, table), .grounds = grounds_of(pipeline, subject)};
  if (subject.outcome.verdict == Verdict::full) explanation.dragged = refresh::dragged_into_full(pipeline, table);
  for (const model::Reason& reason : subject.obstacles) {
    if (reason.obstacle != Obstacle::slow || subject.outcome.verdict != Verdict::incremental) continue;
    explanation.slow_patterns.push_back({.reason = &reason, .table = table, .trail = refresh::trail(subject, reason)});
  }
  return explanation;
}

}  // namespace dtplan::analysis

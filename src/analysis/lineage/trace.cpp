// Selects the part of the lineage graph that the user asked about.
#include <algorithm>
#include <numeric>

#include "analysis/lineage/builder.h"
#include "analysis/subjects.h"
#include "base/error.h"
#include "base/name_matcher.h"
#include "base/placeholder.h"
#include "base/text.h"

namespace dtplan::analysis::lineage {
namespace {

using Direction = catalog::Graph::Direction;

catalog::Graph flows_of_rows(const Graph& graph) {
  std::vector<catalog::Edge> edges;
  for (std::size_t i = 0; i < graph.relations.size(); ++i) {
    for (const auto& [from, actor] : graph.relations[i].upstream) edges.push_back({from, i});
  }
  return {graph.relations.size(), edges};
}

// The vertices are the columns, and after them each relation's rows.
catalog::Graph flows_of_columns(const Graph& graph) {
  const std::size_t rows = graph.columns.size();
  std::vector<catalog::Edge> edges;
  for (std::size_t i = 0; i < graph.columns.size(); ++i) {
    for (const Input& input : graph.columns[i].feed.inputs) edges.push_back({input.column, i});
    edges.push_back({rows + graph.columns[i].relation, i});
  }
  for (std::size_t i = 0; i < graph.relations.size(); ++i) {
    for (const Input& input : graph.relations[i].rows.inputs) edges.push_back({input.column, rows + i});
  }
  return {rows + graph.relations.size(), edges};
}

std::vector<std::size_t> both_ways(const catalog::Graph& flows, std::size_t start) {
  std::vector<std::size_t> reached = flows.reach({&start, 1}, {.direction = Direction::upstream});
  reached.append_range(flows.reach({&start, 1}, {.direction = Direction::downstream}));
  return reached;
}

void cover_relations(Answer& answer, const catalog::Graph& flows, std::span<const std::size_t> relations) {
  const FlatSet<std::size_t> covered(relations.begin(), relations.end());
  answer.relations = flows.inputs_first();
  std::erase_if(answer.relations, [&](std::size_t relation) { return !covered.contains(relation); });
  answer.covers.resize(answer.graph.columns.size());
  for (const std::size_t relation : answer.focus_column ? std::span<const std::size_t>() : answer.relations) {
    for (const std::size_t column : answer.graph.relations[relation].columns) answer.covers[column] = true;
  }
}

std::size_t find_column(const Graph& graph, const Relation& relation, std::string_view typed) {
  std::vector<std::string> names;
  names.reserve(relation.columns.size());
  for (const std::size_t column : relation.columns) names.push_back(graph.columns[column].name);
  const std::string wanted = fold_identifier(typed);
  auto found = std::ranges::find(names, wanted);
  if (found == names.end())
    found = std::ranges::find_if(names, [&](const std::string& name) { return equal_ignoring_case(name, wanted); });
  if (found != names.end()) return relation.columns[static_cast<std::size_t>(found - names.begin())];

  constexpr std::size_t most_near = 3;
  constexpr std::size_t most_listed = 20;
  const std::vector<std::string> near = nearest(wanted, names, most_near);
  const std::size_t unlisted = names.size() - std::min(names.size(), most_listed);
  names.resize(names.size() - unlisted);
  throw Error(fmt("`{}` has no {}column `{}`; {}", relation.name.text(), relation.complete ? "" : "known ", wanted,
                  !near.empty() ? fmt("did you mean {}?", join(near, " or "))
                  : names.empty()
                      ? "use --columns to give the columns of a table that the project does not define"
                      : fmt("it has {}{}", join(names, ", "), unlisted > 0 ? fmt(" and {} more", unlisted) : "")));
}

Answer around(const Analysis& analysis, Builder& builder, std::size_t focus, std::optional<std::string_view> column) {
  builder.add(builder.statements.around({&focus, 1}));
  builder.list_columns(focus);
  Answer answer{.analysis = analysis, .graph = std::move(builder.graph()), .focus = focus};
  const Graph& graph = answer.graph;
  const catalog::Graph flows = flows_of_rows(graph);
  if (!column) {
    cover_relations(answer, flows, both_ways(flows, focus));
    return answer;
  }
  answer.focus_column = find_column(graph, graph.relations[focus], *column);
  answer.covers.resize(graph.columns.size());
  std::vector<std::size_t> relations;
  for (const std::size_t vertex : both_ways(flows_of_columns(graph), *answer.focus_column)) {
    const bool is_column = vertex < graph.columns.size();
    if (is_column) answer.covers[vertex] = true;
    relations.push_back(is_column ? graph.columns[vertex].relation : vertex - graph.columns.size());
  }
  cover_relations(answer, flows, relations);
  return answer;
}

// The last dot that is outside quotes and placeholders.
std::size_t last_dot(std::string_view typed) {
  std::size_t last = std::string_view::npos;
  bool quoted = false;
  for (std::size_t at = 0; at < typed.size(); at += std::max<std::size_t>(placeholder_length(typed.substr(at)), 1)) {
    quoted ^= typed[at] == '"';
    if (typed[at] == '.' && !quoted) last = at;
  }
  return last;
}

}  // namespace

Answer trace(const Analysis& analysis) {
  Builder builder(*analysis.compilation);
  std::vector<std::size_t> all(builder.statements.all.size());
  std::iota(all.begin(), all.end(), 0U);
  builder.add(all);
  for (std::size_t i = 0; i < builder.graph().relations.size(); ++i) builder.list_columns(i);
  Answer answer{.analysis = analysis, .graph = std::move(builder.graph())};

  const auto& paths = analysis.compilation->repository.focus;
  const auto is_there = [&](const Object* object) { return object && is_in_focus(object->span, paths); };
  std::vector<std::size_t> listed;
  for (std::size_t i = 0; i < answer.graph.relations.size(); ++i) {
    const Relation& relation = answer.graph.relations[i];
    if (paths.empty() || is_there(relation.object) || std::ranges::any_of(relation.writers, is_there))
      listed.push_back(i);
  }
  const catalog::Graph flows = flows_of_rows(answer.graph);
  cover_relations(answer, flows, flows.reach(flows.reach(listed, {}), {.direction = Direction::upstream, .depth = 1}));
  return answer;
}

Answer trace(const Analysis& analysis, const Object& relation) {
  Builder builder(*analysis.compilation);
  return around(analysis, builder, builder.statements.relation_of(relation), {});
}

Answer trace(const Analysis& analysis, std::string_view typed) {
  Builder builder(*analysis.compilation);
  NameMatcher names("table, view or stream");
  for (std::size_t i = 0; i < builder.graph().relations.size(); ++i) {
    const Relation& relation = builder.graph().relations[i];
    const Object* object = relation.object;
    names.add({i, relation.name, object ? std::string_view(analysis.projects[object->session.project].root) : "",
               !object || object->is_table() ? "table" : relation.kind(), object && !object->local});
  }
  const NameMatcher::Result whole = names.find(typed);
  if (whole) return around(analysis, builder, whole->front(), {});
  const std::size_t dot = last_dot(typed);
  if (dot == std::string_view::npos) throw Error(whole.error());
  const NameMatcher::Result owner = names.find(typed.substr(0, dot));
  if (owner) return around(analysis, builder, owner->front(), typed.substr(dot + 1));

  // Neither reading of `a.b` matched. Report a missing table `a.b` if `a` is a known schema, else a missing table `a`.
  const std::string before = split_name(split_qualifier(typed.substr(0, dot)).second).back();
  const bool is_schema = std::ranges::any_of(builder.graph().relations, [&](const Relation& relation) {
    return equal_ignoring_case(relation.name.schema, before);
  });
  throw Error(is_schema ? whole.error() : owner.error());
}

}  // namespace dtplan::analysis::lineage

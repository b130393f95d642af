#include "schedule/graph.h"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

#include "base/text.h"

namespace dtplan::schedule {
namespace {

using model::Input;
using model::Pipeline;
using Indices = std::vector<std::size_t>;

bool reads_in_step(const Input& input) { return input.kind == Input::Kind::dynamic_table && !input.boundary; }

// Each table's strongly connected component. A component's number is above those of all that it reads.
Indices components(const Pipeline& pipeline, bool through_boundaries) {
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (std::size_t reader = 0; reader < pipeline.tables.size(); ++reader) {
    for (const Input& input : pipeline.tables[reader].inputs) {
      if (input.kind == Input::Kind::dynamic_table && (through_boundaries || !input.boundary)) {
        edges.emplace_back(reader, input.index);
      }
    }
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, edges.begin(), edges.end(),
                                                   pipeline.tables.size());
  Indices component(pipeline.tables.size());
  boost::strong_components(graph,
                           boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  return component;
}

struct Walk {
  Indices tables;
  bool closed = false;  // the last one reads the first
};

// The shortest cycle through `start`, or only its first steps. Bounded, so that a huge cycle is not quadratic.
Walk walk_round(const std::vector<Indices>& cycle_edges, std::size_t start) {
  constexpr std::size_t most_edges = 128;
  constexpr std::size_t shown_when_open = 4;
  struct Step {
    std::size_t table;
    std::size_t parent;
  };
  std::vector<Step> steps = {{start, 0}};
  const auto walk_to = [&](std::size_t step, bool closed) {
    Walk walk{.closed = closed};
    for (; step != 0; step = steps[step].parent) walk.tables.push_back(steps[step].table);
    walk.tables.push_back(start);
    std::ranges::reverse(walk.tables);
    if (!closed) walk.tables.resize(std::min(walk.tables.size(), shown_when_open));
    return walk;
  };
  std::size_t edges = 0;
  for (std::size_t step = 0; step < steps.size() && edges < most_edges; ++step) {
    const Indices& next = cycle_edges[steps[step].table];
    if (std::ranges::binary_search(next, start)) return walk_to(step, true);
    for (std::size_t i = 0; i < next.size() && edges < most_edges; ++i, ++edges) {
      if (!std::ranges::contains(steps, next[i], &Step::table)) steps.push_back({next[i], step});
    }
  }
  return walk_to(steps.size() - 1, false);
}

const Input& reference_to(const model::Table& reader, std::size_t table) {
  return *std::ranges::find_if(reader.inputs,
                               [&](const Input& input) { return reads_in_step(input) && input.index == table; });
}

model::Reason cycle_reason(const Pipeline& pipeline, const Walk& walk) {
  const Indices& tables = walk.tables;
  std::vector<std::string> names;
  Confidence confidence = Confidence::certain;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const model::Table& table = pipeline.tables[tables[i]];
    names.push_back(table.name.text());
    if (walk.closed || i + 1 < tables.size()) {
      confidence = std::max(confidence, reference_to(table, tables[(i + 1) % tables.size()]).match);
    }
  }
  if (!walk.closed) names.emplace_back("...");
  names.push_back(names.front());
  return {.rule = "dependency-cycle",
          .obstacle = model::Obstacle::forbidden,
          .confidence = confidence,
          .message = fmt("it reads itself through the cycle {}", join(names, " -> ")),
          .span = reference_to(pipeline.tables[tables.front()], tables[1 % tables.size()]).span};
}

}  // namespace

Graph build_graph(const Pipeline& pipeline, ReasonsByTable& reasons) {
  const std::size_t count = pipeline.tables.size();
  const Indices component = components(pipeline, false);
  Graph graph{std::vector<Indices>(count), std::vector<Indices>(count), std::vector<bool>(count), Indices(count)};
  std::vector<Indices> cycle_edges(count);
  for (std::size_t reader = 0; reader < count; ++reader) {
    for (const Input& input : pipeline.tables[reader].inputs) {
      if (!reads_in_step(input)) continue;
      if (component[input.index] == component[reader]) {
        cycle_edges[reader].push_back(input.index);
        continue;
      }
      graph.upstream[reader].push_back(input.index);
      if (pipeline.tables[reader].state != model::State::dropped) graph.consumers[input.index].push_back(reader);
    }
    std::ranges::sort(cycle_edges[reader]);
  }
  for (std::size_t table = 0; table < count; ++table) {
    graph.in_cycle[table] = !cycle_edges[table].empty();
    if (graph.in_cycle[table]) reasons[table].push_back(cycle_reason(pipeline, walk_round(cycle_edges, table)));
  }

  const Indices wider_component = components(pipeline, true);
  std::iota(graph.order.begin(), graph.order.end(), std::size_t{0});
  std::ranges::sort(graph.order, {},
                    [&](std::size_t table) { return std::tuple(wider_component[table], component[table], table); });
  return graph;
}

}  // namespace dtplan::schedule

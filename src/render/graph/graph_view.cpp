#include "render/graph/graph_view.h"

namespace dtplan::render {
namespace {

using model::Input;

struct Shown {
  std::vector<bool> sources;
  std::vector<bool> tables;

  void add(const Input& input) { (input.kind == Input::Kind::source ? sources : tables)[input.index] = true; }
};

void add_neighbours(const model::Pipeline& pipeline, Neighbourhood around, bool upwards, Shown& shown) {
  std::vector<std::vector<std::size_t>> next(pipeline.tables.size());
  for (std::size_t reader = 0; reader < next.size(); ++reader) {
    for (const Input& input : pipeline.tables[reader].inputs) {
      if (input.kind == Input::Kind::source || pipeline.tables[reader].superseded) continue;
      next[upwards ? reader : input.index].push_back(upwards ? input.index : reader);
    }
  }
  std::vector<bool> seen(next.size());
  std::vector<Neighbourhood> queue = {{around.table, 0}};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const auto [table, depth] = queue[i];
    shown.tables[table] = true;
    if (depth == around.depth) continue;
    for (const Input& input : pipeline.tables[table].inputs) {
      if (upwards) shown.add(input);
    }
    for (const std::size_t neighbour : next[table]) {
      if (!seen[neighbour]) queue.push_back({neighbour, depth + 1});
      seen[neighbour] = true;
    }
  }
}

}  // namespace

GraphView view_graph(const analysis::Analysis& analysis, std::optional<Neighbourhood> around) {
  const model::Pipeline& pipeline = analysis.pipeline;
  Shown shown{std::vector<bool>(pipeline.sources.size()), std::vector<bool>(pipeline.tables.size())};
  if (around) {
    add_neighbours(pipeline, *around, true, shown);
    add_neighbours(pipeline, *around, false, shown);
  } else {
    for (const std::size_t table : analysis.listed) {
      shown.tables[table] = true;
      for (const Input& input : pipeline.tables[table].inputs) shown.add(input);
    }
  }

  GraphView graph{analysis};
  std::vector<std::optional<std::size_t>> source_nodes(pipeline.sources.size());
  std::vector<std::optional<std::size_t>> table_nodes(pipeline.tables.size());
  for (std::size_t i = 0; i < source_nodes.size(); ++i) {
    if (!shown.sources[i]) continue;
    source_nodes[i] = graph.nodes.size();
    graph.nodes.push_back({pipeline.sources[i].name.text()});
  }
  for (const std::size_t i : analysis.evaluation.graph.order) {
    if (!shown.tables[i]) continue;
    table_nodes[i] = graph.nodes.size();
    graph.nodes.push_back(
        {(analysis.projects.size() > 1 ? pipeline.tables[i].project + ":" : "") + pipeline.tables[i].name.text(), i});
  }
  for (GraphView::Node& node : graph.nodes) {
    if (!node.table) continue;
    for (const Input& input : pipeline.tables[*node.table].inputs) {
      const auto from = (input.kind == Input::Kind::source ? source_nodes : table_nodes)[input.index];
      if (from) node.inputs.push_back({*from, input.boundary});
    }
  }
  return graph;
}

}  // namespace dtplan::render

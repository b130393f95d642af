#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/analysis.h"
#include "render/terminal.h"

namespace dtplan::render {

// The part of a pipeline that is drawn.
struct GraphView {
  struct Edge {
    std::size_t from = 0;  // a node
    bool boundary = false;
  };

  struct Node {
    std::string name;
    std::optional<std::size_t> table;  // none for a source
    std::vector<Edge> inputs;
  };

  const analysis::Analysis& analysis;
  std::vector<Node> nodes;  // sources, then tables, each after those it reads where no cycle prevents that
};

struct Neighbourhood {
  std::size_t table = 0;
  std::size_t depth = 0;  // steps up and steps down
};

// The listed tables with what they read, or else the neighbourhood.
GraphView view_graph(const analysis::Analysis& analysis, std::optional<Neighbourhood> around = {});

std::string graph_tree(const GraphView& graph, const Style& style);
std::string graph_dot(const GraphView& graph);
std::string graph_mermaid(const GraphView& graph);
std::string graph_json(const GraphView& graph);

}  // namespace dtplan::render

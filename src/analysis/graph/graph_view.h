#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/lineage/lineage.h"
#include "analysis/subjects.h"

namespace dtplan::analysis {

// The part of a pipeline that is drawn.
struct GraphView {
  struct Edge {
    std::size_t from = 0;  // a node
    bool boundary = false;
  };

  struct Node {
    std::string name;
    std::optional<std::size_t> table;  // for a dynamic table
    std::vector<Edge> inputs;
    std::string_view kind = "source";  // or "dynamic_table", "view", "stream", "task", "stage", "pipe"
    std::string detail;                // a stream's mode, or when a task runs
    std::optional<std::size_t> task;
    const catalog::Object* object = nullptr;

    bool is_source() const { return kind == "source"; }
    std::string subtitle() const { return std::string(kind) + (detail.empty() ? "" : ", " + detail); }
  };

  const Analysis& analysis;
  std::vector<Node> nodes;  // inputs come before their readers, except in a cycle
};

struct Neighbourhood {
  Subject subject;
  std::size_t depth = 0;  // steps up and steps down
};

// The listed tables with what they read, or else the neighbourhood.
GraphView view_graph(const Analysis& analysis, std::optional<Neighbourhood> around = {});

// All that feeds a view and all that it feeds, in no order.
GraphView graph_around_view(const Analysis& analysis, const catalog::Object& view);

// Adds the views between the graph's nodes and downstream of its dynamic tables. Returns each relation's node, if any.
std::vector<std::optional<std::size_t>> add_views(GraphView& graph, const lineage::Answer& lineage);

// Adds the listed streams, tasks and pipes with what they touch. False if the project has none.
bool add_streams_and_tasks(GraphView& graph);

}  // namespace dtplan::analysis

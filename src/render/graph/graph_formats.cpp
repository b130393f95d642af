#include <array>

#include "base/text.h"
#include "cost/rounding.h"
#include "render/graph/graph.h"
#include "render/graph/labels.h"
#include "render/json_parts.h"
#include "render/json_stream.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

struct Look {
  std::string_view name;
  std::string_view fill;
  std::string_view stroke;
};

// In the order of model::Verdict, then for tasks and pipes, then for the rest.
constexpr std::array<Look, 6> looks = {{{"incremental", "#dcf3e6", "#1a7f4b"},
                                        {"full", "#fdecc8", "#a86400"},
                                        {"rejected", "#fde0de", "#c0271d"},
                                        {"unknown", "#e9e4f7", "#6650a4"},
                                        {"task", "#dcecfb", "#1f6fb5"},
                                        {"source", "#f1f3f5", "#6b7480"}}};

const Look& look_of(const GraphView& graph, const GraphView::Node& node) {
  if (node.kind == "task" || node.kind == "pipe") return looks[looks.size() - 2];
  return node.table ? looks[static_cast<std::size_t>(graph.analysis.pipeline.tables[*node.table].outcome.verdict)]
                    : looks.back();
}

std::string subtitle(const GraphView& graph, const GraphView::Node& node) {
  if (!node.table) return node.subtitle();
  const TableView view(graph.analysis, *node.table);
  return view.mode().text + ", " + view.lag();
}

Json graph_node_json(const GraphView& graph, const GraphView::Node& node) {
  Json object = object_of({{"name", node.name}, {"kind", node.kind}});
  if (!node.detail.empty()) add_fields(object, {{"detail", node.detail}});
  if (!node.table) return object;
  const TableView view(graph.analysis, *node.table);
  add_fields(object, {{"verdict", to_string(view.table.outcome.verdict)},
                      {"refresh_mode", mode_json(view.table.outcome.refresh_mode)},
                      {"state", view.state()},
                      {"effective_lag_seconds", view.demand.lag},
                      {"warehouse", view.warehouse()}});
  return object;
}

}  // namespace

std::string graph_dot(const GraphView& graph) {
  std::string text =
      "digraph dtplan {\n  rankdir=LR;\n  node [shape=box, style=\"rounded,filled\", fontname=\"Helvetica\"];\n";
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const GraphView::Node& node = graph.nodes[i];
    const Look& look = look_of(graph, node);
    text += fmt("  n{} [label=\"{}{}\", fillcolor=\"{}\", color=\"{}\"{}];\n", i, dot_text(node.name),
                !node.is_source() ? "\\n" + dot_text(subtitle(graph, node)) : "", look.fill, look.stroke,
                node.is_source() ? ", shape=cylinder" : "");
  }
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const GraphView::Edge& edge : graph.nodes[i].inputs) {
      text += fmt("  n{} -> n{}{};\n", edge.from, i, edge.boundary ? " [style=dashed, label=\"boundary\"]" : "");
    }
  }
  return text + "}\n";
}

std::string graph_mermaid(const GraphView& graph) {
  std::string text = "flowchart LR\n";
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const GraphView::Node& node = graph.nodes[i];
    const std::string shape = !node.is_source()
                                  ? fmt("[\"{}<br>{}\"]", mermaid_text(node.name), mermaid_text(subtitle(graph, node)))
                                  : fmt("[(\"{}\")]", mermaid_text(node.name));
    text += fmt("  n{}{}:::{}\n", i, shape, look_of(graph, node).name);
  }
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const GraphView::Edge& edge : graph.nodes[i].inputs) {
      text += fmt("  n{} {} n{}\n", edge.from, edge.boundary ? "-. boundary .->" : "-->", i);
    }
  }
  for (const Look& look : looks)
    text += fmt("  classDef {} fill:{},stroke:{},color:#1b2129\n", look.name, look.fill, look.stroke);
  return text;
}

std::string graph_json(const GraphView& graph) {
  std::vector<std::pair<const GraphView::Edge*, const GraphView::Node*>> edges;
  for (const GraphView::Node& node : graph.nodes) {
    for (const GraphView::Edge& edge : node.inputs) edges.emplace_back(&edge, &node);
  }
  std::string text;
  JsonStream document({[&](std::string_view piece) { text += piece; }});
  document.add({{"schema_version", schema_version}});
  document.add_array("nodes", graph.nodes, [&](const GraphView::Node& node) { return graph_node_json(graph, node); });
  document.add_array("edges", edges, [&](const auto& entry) {
    const auto& [edge, to] = entry;
    return object_of({{"from", graph.nodes[edge->from].name}, {"to", to->name}, {"boundary", edge->boundary}});
  });
  document.add({{"coverage", to_json(graph.analysis.coverage)}});
  document.close();
  return text;
}

}  // namespace dtplan::render

// A box for each relation, with its columns in it. Columns that filter or join it point at a node, "rows".
#include <algorithm>

#include "base/text.h"
#include "render/graph/labels.h"
#include "render/lineage/lineage.h"

namespace dtplan::render {
namespace {

struct Diagram {
  struct Node {
    std::string id;
    std::string title;
    std::string subtitle;
    bool is_focus = false;
  };

  struct Box {
    std::string title;
    std::vector<Node> nodes;
  };

  struct Arrow {
    std::string from;
    std::string to;
    std::string_view role;  // empty for a value
  };

  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
};

Diagram diagram_of(const lineage::Answer& answer) {
  Diagram diagram;
  const auto connect = [&](const lineage::Feed& feed, const std::string& to) {
    const std::size_t known = diagram.arrows.size();
    for (const auto& [column, role] : feed.inputs) {
      if (answer.covers[column])
        diagram.arrows.push_back({fmt("c{}", column), to, role == lineage::Role::value ? "" : to_string(role)});
    }
    return diagram.arrows.size() > known;
  };
  for (const std::size_t index : answer.relations) {
    const lineage::Relation& relation = answer.graph.relations[index];
    Diagram::Box box{relation.name.text()};
    for (const std::size_t shown : answer.columns_of(index)) {
      const lineage::Column& column = answer.graph.columns[shown];
      const std::string_view note = column.feed.gaps.empty() ? "" : " (trail cut)";
      box.nodes.push_back({fmt("c{}", shown), fmt("{}{}", column.name, note), column.type, answer.is_focus(shown)});
      connect(column.feed, box.nodes.back().id);
    }
    if (connect(relation.rows, fmt("rows{}", index)) || !relation.rows.gaps.empty())
      box.nodes.push_back({fmt("rows{}", index), relation.rows.gaps.empty() ? "(rows)" : "(rows, trail cut)"});
    if (!relation.complete) box.nodes.push_back({fmt("more{}", index), "(unknown columns)"});
    diagram.boxes.push_back(std::move(box));
  }
  return diagram;
}

}  // namespace

std::string lineage_dot(const lineage::Answer& answer) {
  const Diagram diagram = diagram_of(answer);
  std::string text =
      "digraph dtplan {\n  rankdir=LR;\n  fontname=\"Helvetica\";\n  node [shape=box, style=rounded, "
      "fontname=\"Helvetica\"];\n";
  for (std::size_t i = 0; i < diagram.boxes.size(); ++i) {
    text += fmt("  subgraph cluster{} {{\n    label=\"{}\";\n", i, dot_text(diagram.boxes[i].title));
    for (const Diagram::Node& node : diagram.boxes[i].nodes) {
      text += fmt("    {} [label=\"{}{}\"{}];\n", node.id, dot_text(node.title),
                  node.subtitle.empty() ? "" : "\\n" + dot_text(node.subtitle), node.is_focus ? ", penwidth=3" : "");
    }
    text += "  }\n";
  }
  for (const auto& [from, to, role] : diagram.arrows)
    text += fmt("  {} -> {}{};\n", from, to, role.empty() ? "" : fmt(" [style=dashed, label=\"{}\"]", role));
  return text + "}\n";
}

std::string lineage_mermaid(const lineage::Answer& answer) {
  const Diagram diagram = diagram_of(answer);
  std::string text = "flowchart LR\n";
  for (std::size_t i = 0; i < diagram.boxes.size(); ++i) {
    text += fmt("  subgraph r{}[\"{}\"]\n", i, mermaid_text(diagram.boxes[i].title));
    for (const Diagram::Node& node : diagram.boxes[i].nodes) {
      text += fmt("    {}[\"{}{}\"]{}\n", node.id, mermaid_text(node.title),
                  node.subtitle.empty() ? "" : "<br>" + mermaid_text(node.subtitle), node.is_focus ? ":::focus" : "");
    }
    text += "  end\n";
  }
  for (const auto& [from, to, role] : diagram.arrows)
    text += fmt("  {} {} {}\n", from, role.empty() ? "-->" : fmt("-. {} .->", role), to);
  return text + "  classDef focus stroke-width:3px\n";
}

}  // namespace dtplan::render

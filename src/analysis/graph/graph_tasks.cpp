#include <algorithm>

#include "analysis/graph/graph_view.h"
#include "analysis/subjects.h"
#include "analysis/views.h"
#include "base/text.h"

namespace dtplan::analysis {
namespace {

using catalog::Kind;
using catalog::Object;

class TaskNodes {
 public:
  explicit TaskNodes(GraphView& graph)
      : graph_(graph), analysis_(graph.analysis), dataflow_(dataflow_of(graph.analysis)) {
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
      const GraphView::Node& node = graph.nodes[i];
      const model::Table* table = node.table ? &analysis_.pipeline.tables[*node.table] : nullptr;
      if (table) {
        nodes_.emplace(graph.nodes[i].object = &dataflow_.catalog.all()[table->object], i);
        names_.insert(table->name.text());
      } else {
        sources_.emplace(node.name, i);
      }
    }
  }

  void add_task(std::size_t index) {
    const TaskView view(analysis_, index);
    const std::size_t node = node_of(view.object);
    graph_.nodes[node].task = index;
    graph_.nodes[node].detail =
        view.task.state == model::State::active ? view.when() : fmt("{}, {}", view.when(), view.state());
    for (const Object* parent : view.parents()) connect(node_of(*parent), node);
    for (const Object* gate : view.gates()) connect(node_of(*gate), node);
    add_run(view.run);
  }

  void add_run(const pipelines::Run& run) {
    const std::size_t node = node_of(*run.owner);
    const pipelines::Accessed accessed = pipelines::accessed_by(run);
    for (const auto* objects : {&accessed.reads, &accessed.consumes}) {
      for (const Object* read : *objects) {
        if (!std::ranges::contains(accessed.writes, read)) connect(node_of(*read), node);
      }
    }
    for (const Object* written : accessed.writes) connect(node, node_of(*written));
  }

  std::size_t node_of(const Object& object) {
    if (const auto known = nodes_.find(&object); known != nodes_.end()) return known->second;
    // The graph may already have this object as a dynamic table's source, perhaps without its database.
    for (const Name& name : {object.name, Name{.schema = object.name.schema, .object = object.name.object}}) {
      const auto known = object.kind <= Kind::stream ? sources_.find(name.text()) : sources_.end();
      if (known == sources_.end()) continue;
      graph_.nodes[known->second].object = &object;
      return nodes_[&object] = known->second;
    }
    const std::size_t node = nodes_[&object] = graph_.nodes.size();
    const std::string_view kind = object.kind < Kind::stream ? "source" : catalog::to_string(object.kind);
    const bool is_taken = !names_.insert(object.name.text()).second || sources_.contains(object.name.text());
    graph_.nodes.push_back(
        {.name = (is_taken ? fmt("{}:", kind) : "") + object.name.text(), .kind = kind, .object = &object});
    if (object.stream) graph_.nodes[node].detail = pipelines::mode_of(object);
    for (const Object* table : pipelines::tables_under(object, dataflow_)) {
      if (table->kind != Kind::stream) connect(node_of(*table), node);
    }
    return node;
  }

 private:
  void connect(std::size_t from, std::size_t to) {
    if (edges_.emplace(from, to).second) graph_.nodes[to].inputs.push_back({from});
  }

  GraphView& graph_;
  const Analysis& analysis_;
  const pipelines::Dataflow& dataflow_;
  std::map<std::string, std::size_t> sources_;
  std::set<std::string> names_;
  std::map<const Object*, std::size_t> nodes_;
  std::set<std::pair<std::size_t, std::size_t>> edges_;
};

}  // namespace

bool add_streams_and_tasks(GraphView& graph) {
  const pipelines::Dataflow& dataflow = dataflow_of(graph.analysis);
  const auto is_pipe = [](const pipelines::Run& run) {
    return run.owner && run.owner->kind == Kind::pipe && !run.owner->dropped;
  };
  if (dataflow.catalog.streams().empty() && dataflow.catalog.tasks().empty() &&
      std::ranges::none_of(dataflow.runs, is_pipe))
    return false;
  TaskNodes nodes(graph);
  for (const Object* stream : listed_streams(graph.analysis)) nodes.node_of(*stream);
  for (const std::size_t task : listed_tasks(graph.analysis)) nodes.add_task(task);
  for (const pipelines::Run& run : dataflow.runs) {
    if (is_pipe(run) && is_listed(graph.analysis, *run.owner)) nodes.add_run(run);
  }
  return true;
}

}  // namespace dtplan::analysis

#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

bool is_meant_to_run(const Object& object) {
  const Task& task = *object.task;
  return object.option("SCHEDULE") || task.when || !task.after.empty() || task.finalizes;
}

// A dump does not say which tasks are started, and a task that is declared SUSPENDED is suspended on purpose.
bool state_is_known(const Object& object) {
  const project::Deployment deployment = object.deployment();
  if (deployment == project::Deployment::dump || deployment == project::Deployment::snowddl) return false;
  return !object.define->unreadable && !object.define->flag("SUSPENDED");
}

// Tasks in a task graph object are resumed with it, so the object is checked instead of its tasks.
void check_graph_objects(const Check& check) {
  for (const Object& graph : check.catalog.all()) {
    if (graph.kind != Kind::task_graph || !graph.is_live() || !is_meant_to_run(graph) || !state_is_known(graph))
      continue;
    const Task& state = *graph.task;
    if (state.started || state.executed) continue;
    check.warning(likely, graph, state.suspended_at ? state.suspended_at : graph.span,
                  fmt("the task graph {} is {}, so it never runs", graph.quoted(),
                      state.suspended_at ? "left suspended" : "never resumed"));
  }
}

}  // namespace

void task_never_runs(const Check& check) {
  check_graph_objects(check);
  std::map<const Object*, std::size_t> reported;  // the finding for each suspended root
  for (const Object* object : check.catalog.task_order()) {
    const Task& task = *object->task;
    const Task& root = *task.root->task;
    if (object->dropped || task.graph || root.graph || !is_meant_to_run(*object) || !state_is_known(*object)) continue;
    if (task.cut) {
      check
          .warning(likely, *object, object->span,
                   fmt("the task {} lost its parent, so nothing starts it", object->quoted()))
          .also.push_back(*task.cut);
      continue;
    }
    if (task.started || (task.executed && task.root == object)) continue;
    if (const auto first = reported.find(task.root); first != reported.end()) {
      check.findings[first->second].also.push_back({object->span, "suspended too"});
      continue;
    }
    // Usually only likely, since someone may resume the task by hand. Certain if one script creates both it and its
    // root, and only the root is resumed.
    const bool was_forgotten = root.started && !task.suspended_at && object->position.ordered && !object->contested &&
                               task.root->session.script == object->session.script;
    if (task.root == object) reported.emplace(object, check.findings.size());
    check.warning(certain_if(was_forgotten), *object, task.suspended_at ? task.suspended_at : object->span,
                  fmt("the task {} is {}, so it never runs", object->quoted(),
                      task.suspended_at ? "left suspended" : "never resumed"));
  }
}

}  // namespace dtplan::pipelines

#include <unordered_set>

#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

Span link_to(const Object& task, const Object& parent) {
  for (const Link& link : task.task->after) {
    if (link.object->current.object == &parent) return link.span;
  }
  return task.task->finalizes ? task.task->finalizes->span : task.span;
}

bool known_to_differ(const std::string& a, const std::string& b) {
  return !a.empty() && !b.empty() && a != b && !has_placeholder(a) && !has_placeholder(b);
}

// Whether the task's schema was created after the parent. If so, a parent that names no schema must be in another one.
bool is_in_later_schema(const Object& task, const Object& parent) {
  return parent.defined && parent.name.schema.empty() && task.schema && task.schema->defined &&
         task.name.schema != "PUBLIC" && parent.position.precedes(task.schema->position);
}

void check_link(const Check& check, const Object& task, const Object& parent) {
  const auto fail = [&](Confidence confidence, std::string_view why) {
    check.error_if(confidence == certain, confidence, task, link_to(task, parent),
                   fmt("the task {} cannot follow {}: {}", task.quoted(), parent.quoted(), why));
  };
  const bool is_finalizer = task.task->finalizes && task.task->finalizes->object->current.object == &parent;
  const bool in_one_script = parent.session.script == task.session.script;
  if (known_to_differ(task.name.schema, parent.name.schema) ||
      known_to_differ(task.name.database, parent.name.database) || is_in_later_schema(task, parent)) {
    fail(certain, "the tasks of a graph must be in one schema");
  } else if (parent.task->finalizes) {
    fail(certain, "nothing may come after a finalizer");
  } else if (is_finalizer && !check.catalog.parents(parent).empty()) {
    fail(certain, "only a root can have a finalizer");
  } else if (!is_finalizer && task.task->finalizes) {
    fail(certain, "a finalizer cannot have AFTER");
  } else if (parent.defined && known_to_differ(task.owner_role, parent.owner_role)) {
    fail(certain_if(in_one_script), fmt("one role must own both, not {} and {}", parent.owner_role, task.owner_role));
  } else if (parent.defined && in_one_script && parent.owner_role.empty() && !task.owner_role.empty() &&
             task.position.ordered) {
    fail(likely, fmt("one role must own both, and the script switches to {} between them", task.owner_role));
  }
}

void check_size(const Check& check, const Object& task, std::size_t members) {
  const auto limit = [&](std::size_t count, std::size_t most, std::string_view what) {
    if (count > most)
      check.error(certain, task, task.span,
                  fmt("the task {} has {} {}, and the limit is {}", task.quoted(), count, what, most));
  };
  std::vector<const Object*> finalizers;
  std::size_t children = 0;
  for (const Object* child : check.catalog.children(task)) {
    if (!child->dropped) child->task->finalizes ? finalizers.push_back(child) : void(++children);
  }
  limit(check.catalog.parents(task).size(), most_neighbours, "parents");
  limit(children, most_neighbours, "children");
  limit(members, most_tasks_in_graph, "tasks in its graph");
  for (const Object* extra : finalizers | std::views::drop(1)) {
    check.error_if(
        !extra->contested, certain, *extra, extra->task->finalizes->span,
        fmt("{} already has the finalizer {}, and may have only one", task.quoted(), finalizers.front()->quoted()));
  }
}

// Every task with no root has a parent with no root, so following those parents must reach a cycle.
void find_cycle(const Check& check, const Object& start, std::unordered_set<const Object*>& seen) {
  constexpr std::size_t most_named = 8;
  std::vector<const Object*> path;
  const Object* at = &start;
  while (seen.insert(at).second) {
    path.push_back(at);
    const auto parents = check.catalog.parents(*at);
    at = *std::ranges::find(parents, nullptr, [](const Object* parent) { return parent->task->root; });
  }
  const std::span cycle(std::ranges::find(path, at), path.end());
  if (cycle.empty()) return;
  std::vector<std::string> names;
  for (const Object* task : cycle | std::views::take(most_named)) names.push_back(task->quoted());
  names.push_back(cycle.size() > most_named ? "..." : at->quoted());
  check.error(certain, *at, link_to(*at, *cycle[1 % cycle.size()]),
              "tasks wait for each other in a cycle: " + join(names, " after "));
}

}  // namespace

void task_graph_invalid(const Check& check) {
  std::map<const Object*, std::size_t> members;
  for (const Object* task : check.catalog.tasks()) members[task->task->root] += task->dropped ? 0 : 1;
  std::unordered_set<const Object*> seen;
  for (const Object* task : check.catalog.tasks()) {
    if (task->dropped) continue;
    for (const Object* parent : check.catalog.parents(*task)) check_link(check, *task, *parent);
    check_size(check, *task, members[task]);
    if (!task->task->root) find_cycle(check, *task, seen);
  }
}

}  // namespace dtplan::pipelines

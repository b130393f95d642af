#include <algorithm>
#include <unordered_set>

#include "base/placeholder.h"
#include "base/text.h"
#include "pipelines/replay/settle.h"
#include "sql/ast/walk.h"

namespace dtplan::pipelines {
namespace {

// Dropping or replacing a task cuts the links of those that were made to follow it.
void link(Object& object, const Link& parent) {
  const Object& linked = *parent.object;
  Site made = object.site;
  made.order = parent.order;
  if (const Removal* removal = linked.defined && !object.gone ? linked.removed_after(made) : nullptr) {
    object.task->cut = Label{removal->span, fmt("{} is {} here", linked.quoted(), to_string(removal->how))};
    return;
  }
  Object* current = linked.current.object;
  // A task's links are made together, so a repeated one finds it last among the children.
  if (!current->task->children.empty() && current->task->children.back() == &object) return;
  object.task->parents.push_back(current);
  current->task->children.push_back(&object);
}

void find_gates(World& world, Object& object) {
  const catalog::Session home = home_of(object);
  ast::Walk walk;
  walk.on_expression = [&](const ast::Expression& expression) {
    const auto* call = expression.as<ast::Call>();
    if (!call || call->arguments.empty() || !std::ranges::contains(call->function.parts, "SYSTEM$STREAM_HAS_DATA"))
      return;
    const auto* literal = call->arguments.front().as<ast::Literal>();
    const ast::ObjectName name{.parts = split_name(literal ? literal->value : opaque_placeholder("stream")),
                               .span = call->arguments.front().span};
    const Lookup at_home = lookup(Kind::stream, name, home);
    const Lookup in_session = lookup(Kind::stream, name, object.site.session);
    const bool is_elsewhere = !world.index.find(at_home).object && world.index.find(in_session).object;
    const Link gate = world.resolve(is_elsewhere ? in_session : at_home, name.span);
    if (!gate.object->defined) gate.object->kind = Kind::stream;
    object.task->gates.push_back(gate);
  };
  if (object.task->when) walk.over(*object.task->when);
}

void find_cadence(World& world, Object& object) {
  const ast::Option* option = object.options.find("SCHEDULE");
  if (!option) return;
  auto known = world.cadences.find(option->value);
  if (known == world.cadences.end()) {
    const auto schedule = calendar::parse_schedule(option->value);
    if (!schedule) return;
    known = world.cadences
                .emplace(option->value, Cadence{*schedule, calendar::runs_per_day(*schedule),
                                                calendar::longest_gap_seconds(*schedule)})
                .first;
  }
  object.task->cadence = &known->second;
}

void adopt_members(World& world, Object& graph) {
  const catalog::Session home = home_of(graph);
  for (const char* key : {"ROOTS", "FINALIZER"}) {
    const ast::Option* option = graph.options.find(key);
    std::string names = option ? option->value : "";
    std::erase_if(names, [](char c) { return c == '(' || c == ')' || c == '\''; });
    for (const std::string_view name : split(names, ',')) {
      Object* member = world.index.find(lookup(Kind::task, {.parts = split_name(name)}, home)).object;
      if (member) member->task->graph = &graph;
    }
  }
}

void find_roots(World& world) {
  std::unordered_map<const Object*, std::size_t> waiting;
  std::vector<Object*> order;
  for (Object& object : world.objects) {
    if (object.kind != Kind::task || object.current.object != &object || object.local) continue;
    waiting[&object] = object.task->parents.size();
    if (object.task->parents.empty()) order.push_back(object.task->root = &object);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (Object* child : order[i]->task->children) {
      if (--waiting[child] > 0) continue;
      child->task->root = child->task->parents.front()->task->root;
      order.push_back(child);
    }
  }
  std::erase_if(order, [](const Object* object) { return !object->defined; });
  world.task_order = std::move(order);
}

// Those that another history defines: its own were started when it was replayed.
void enable_dependents(Object& top, bool all) {
  std::vector<Object*> pending = {&top};
  std::unordered_set<const Object*> seen;
  while (!pending.empty()) {
    Object& next = *pending.back();
    pending.pop_back();
    if (all || next.site.history != top.site.history || !next.site.ordered) next.task->started = true;
    for (Object* child : next.task->children) {
      if (seen.insert(child).second) pending.push_back(child);
    }
  }
}

void apply_body(World& world, const Act& act) {
  const auto* define = ast::command_as<ast::Define>(*act.statement);
  if (!define || define->thing != ast::Define::Thing::task) return;
  Object* object = world.index.find(lookup(Kind::task, define->name, act.scope)).object;
  if (!object) return;
  if (define->verb == ast::Define::Verb::enable) enable_dependents(*object, true);
  if (define->verb == ast::Define::Verb::execute) object->task->executed = true;
  if (define->flag("RESUME")) object->task->started = true;
}

}  // namespace

void settle_tasks(World& world) {
  for (std::size_t i = 0, known = world.objects.size(); i < known; ++i) {
    Object& object = world.objects[i];
    if (!object.task || !object.counts()) continue;
    for (const Link& parent : object.task->after) link(object, parent);
    if (object.task->finalizes) link(object, *object.task->finalizes);
    if (!object.task->parents.empty()) object.task->cut.reset();
    find_gates(world, object);
    find_cadence(world, object);
    if (object.kind == Kind::task_graph && !object.gone) adopt_members(world, object);
  }
  find_roots(world);
}

void settle_starts(World& world) {
  for (Object& object : world.objects) {
    Object& current = *object.current.object;
    if (object.task && object.task->enables_dependents && !object.gone)
      enable_dependents(current, !object.defined && object.site.history != current.site.history);
  }
  for (const Run& run : world.runs) {
    for (const Act& act : run.acts) apply_body(world, act);
  }
}

}  // namespace dtplan::pipelines

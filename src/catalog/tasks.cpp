#include "catalog/tasks.h"

#include <algorithm>

#include "base/placeholder.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "sql/ast/walk.h"

namespace dtplan::catalog {
namespace {

// Dropping or replacing a task unlinks the children that it had at the time.
void link_to_parents(Object& object, std::vector<Edge>& edges) {
  std::vector<Link> parents = object.task->after;
  if (object.task->finalizes) parents.push_back(*object.task->finalizes);
  FlatSet<std::size_t> linked;
  for (const Link& parent : parents) {
    const Object& named = *parent.object;
    LogPosition made = object.position;
    made.order = parent.order;
    if (const Removal* removal = named.defined && !object.dropped ? named.removed_after(made) : nullptr) {
      object.task->cut = Label{removal->span, fmt("{} is {} here", named.quoted(), to_string(removal->how))};
    } else if (linked.insert(named.current.object->id).second) {
      edges.push_back({named.current.object->id, object.id, Edge::Kind::parent, parent.match, parent.span});
    }
  }
  if (!linked.empty()) object.task->cut.reset();
}

void adopt_members(const Index& index, Object& graph) {
  const Session home = home_of(graph);
  for (const char* key : {"ROOTS", "FINALIZER"}) {
    const ast::Option* option = graph.option(key);
    std::string names = option ? option->value : "";
    std::erase_if(names, [](char c) { return c == '(' || c == ')' || c == '\''; });
    for (const std::string_view name : split(names, ',')) {
      Object* member = index.find(lookup(Kind::task, {.parts = split_name(name)}, home)).object;
      if (member) member->task->graph = &graph;
    }
  }
}

// Replaces a placeholder in a CRON schedule's time zone with UTC, since the zone does not change how often it runs.
std::string with_known_zone(const std::string& schedule) {
  constexpr std::size_t words_before_zone = 7;
  std::vector<std::string_view> words(std::from_range, split(schedule, ' '));
  std::erase(words, "");
  if (words.size() <= words_before_zone) return schedule;
  const auto zone = static_cast<std::size_t>(words[words_before_zone].data() - schedule.data());
  return has_placeholder(schedule.substr(zone)) ? schedule.substr(0, zone) + "UTC" : schedule;
}

}  // namespace

const Object* driver_of(const Object& task) {
  const Object* root = task.task->root;
  return root && root->task->graph ? root->task->graph : root;
}

const ast::Option* task_option(const Object& task, std::string_view key) {
  if (const ast::Option* own = task.option(key)) return own;
  const bool is_serverless =
      task.option("USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE") || task.option("TARGET_COMPLETION_INTERVAL") ||
      task.option("SERVERLESS_TASK_MIN_STATEMENT_SIZE") || task.option("SERVERLESS_TASK_MAX_STATEMENT_SIZE");
  const Object* driver = driver_of(task);
  if (!driver || (key == "WAREHOUSE" && is_serverless)) return nullptr;
  return driver->option(std::string(ast::task_default).append(key));
}

void Catalog::enable_dependents(const Object& top, bool everywhere) {
  for (const std::size_t id : graph_.reach({&top.id, 1}, {.along = Edge::Kind::parent})) {
    const Object& next = at(id);
    if (everywhere || next.position.history != top.position.history || !next.position.ordered)
      next.task->started = true;
  }
}

void Catalog::find_roots() {
  FlatMap<std::size_t, std::size_t> waiting;
  for (Object& object : store_.objects) {
    if (object.kind != Kind::task || object.current.object != &object) continue;
    waiting[object.id] = parents(object).size();
    if (parents(object).empty()) task_order_.push_back(object.task->root = &object);
  }
  for (std::size_t i = 0; i < task_order_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    for (const Object* child : children(*task_order_[i])) {
      if (--waiting[child->id] > 0) continue;
      child->task->root = parents(*child).front()->task->root;
      task_order_.push_back(&at(child->id));
    }
  }
  std::erase_if(task_order_, [](const Object* object) { return !object->defined; });
}

void Catalog::find_gates(const Object& object, std::vector<Edge>& edges) {
  const Session home = home_of(object);
  ast::Walk walk;
  walk.on_expression = [&](const ast::Expression& expression) {
    const auto* call = expression.as<ast::Call>();
    if (!call || call->arguments.empty() || !std::ranges::contains(call->function.parts, "SYSTEM$STREAM_HAS_DATA"))
      return;
    const auto* literal = call->arguments.front().as<ast::Literal>();
    const ast::ObjectName name{.parts = split_name(literal ? literal->value : opaque_placeholder("stream")),
                               .span = call->arguments.front().span};
    const Lookup at_home = lookup(Kind::stream, name, home);
    const Lookup in_session = lookup(Kind::stream, name, object.session);
    const bool is_elsewhere = !index_.find(at_home).object && index_.find(in_session).object;
    const Link gate = find_or_assume(is_elsewhere ? in_session : at_home, name.span);
    if (!gate.object->defined) gate.object->kind = Kind::stream;
    edges.push_back({gate.object->id, object.id, Edge::Kind::gate, gate.match, gate.span});
  };
  if (object.task->when) walk.over(*object.task->when);
}

void Catalog::find_cadence(Object& object) {
  const ast::Option* option = object.option("SCHEDULE");
  if (!option) return;
  auto known = cadences_.find(option->value);
  if (known == cadences_.end()) {
    const auto schedule = calendar::parse_schedule(with_known_zone(option->value));
    if (!schedule) return;
    known = cadences_
                .emplace(option->value, Cadence{*schedule, calendar::runs_per_day(*schedule),
                                                calendar::longest_gap_seconds(*schedule)})
                .first;
  }
  object.task->cadence = &known->second;
}

void Catalog::link_tasks() {
  std::vector<Edge> edges;
  for (std::size_t i = 0, known = id_limit(); i < known; ++i) {  // stand-ins are added meanwhile
    Object& object = at(i);
    if (!object.task || !object.counts()) continue;
    link_to_parents(object, edges);
    find_gates(object, edges);
    find_cadence(object);
    if (object.kind == Kind::task_graph && !object.dropped) adopt_members(index_, object);
  }
  connect(id_limit(), edges);
  find_roots();
  for (Object& object : store_.objects) {
    if (!object.task || !object.task->enables_dependents || object.dropped) continue;
    const Object& current = *object.current.object;
    enable_dependents(current, !object.defined && object.position.history != current.position.history);
  }
}

}  // namespace dtplan::catalog

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "catalog/replay/history.h"

namespace dtplan::catalog {
namespace {

bool finalizes(const Task& task, const Object& root) { return task.finalizes && task.finalizes->object == &root; }

// Each logged change copies this list, so it is cut at Snowflake's limit. task-graph-invalid reports a longer one.
std::vector<Object*> parents_of(const Object& object) {
  std::vector<Object*> parents;
  if (!object.task) return parents;
  for (const Link& link : object.task->after | std::views::take(most_neighbours)) parents.push_back(link.object);
  if (object.task->finalizes) parents.push_back(object.task->finalizes->object);
  return parents;
}

void start(Task& task, bool started, Span span) {
  task.started = started;
  task.ever_started |= started;
  task.suspended_at = started ? Span{} : span;
}

}  // namespace

void History::apply(const ast::Define& define) {
  using Written = ast::Define::Verb;
  if (define.verb == Written::create) return create(define);
  if (define.verb == Written::grant) return grant(define);
  if (define.verb == Written::undrop) return undrop(define.kind, define.name);
  const Link link = target(define.kind, define.name, &define);
  Object& object = *link.object;
  if (define.kind == Kind::account) store_.account = &object;
  if (define.verb == Written::execute) {
    object.task->executed = true;
    log(Verb::execute, define.kind, &define.name, link);
  } else if (define.verb == Written::drop) {
    remove(object, Removal::How::dropped, statement_->span);
    change(Verb::drop, link, define);
  } else if (define.verb == Written::enable) {
    enable(object);
    change(Verb::enable, link, define);
  } else {
    change(Verb::alter, link, define);
  }
}

void History::create(const ast::Define& define) {
  const Kind kind = define.kind;
  const Object* copied = define.clone_of ? refer(kind, *define.clone_of, session_).object : nullptr;
  Object* object = place(object_from(define, statement_->span, session_, position_), define.or_replace, define.or_alter,
                         define.guarded);
  if (!object) return;
  if (copied && copied != object) {
    object->options.insert(copied->options.begin(), copied->options.end());
    object->program = copied->program;
    if (object->task) {
      const std::vector<Link> parents = copied->task->after;
      *object->task = {.finalizes = copied->task->finalizes, .when = copied->task->when};
      for (const Link& parent : parents) add_parent(*object, parent);
    }
  }
  for (const ast::Statement& statement :
       kind == Kind::pipe && object->program ? std::span(*object->program) : std::span<const ast::Statement>()) {
    const auto* copy = statement.as<ast::Dml>();
    if (copy && copy->location && copy->location->kind == ast::Location::Kind::named)
      object->bound.push_back(refer(Kind::stage, copy->location->name, home_of(*object)));
  }
  change(verb_that_placed(*object), {object}, define);
}

void History::change(Verb verb, const Link& link, const ast::Define& define) {
  Object& object = *link.object;
  std::vector<Object*> parents = parents_of(object.replaced && verb == Verb::create ? *object.replaced : object);
  for (const std::string& key : define.unset) object.options.erase(key);
  for (const ast::Option& option : define.options) object.set(option, session_);
  if (define.body) object.program = &*define.body;
  if (define.renamed_to) rename_to(object, *define.renamed_to);
  if (object.task) change_task(object, define);

  const bool redefines = !define.options.empty() || !define.unset.empty() || !define.after.empty() ||
                         define.when_keyword || define.verb == ast::Define::Verb::create;
  if (const auto [last, is_first] = last_change_.try_emplace(&object, store_.actions.size()); !is_first && redefines)
    store_.actions[std::exchange(last->second, store_.actions.size())].is_last = false;
  Action& action = log(verb, define.kind, &define.name, link);
  if (!object.task) return;
  parents.append_range(parents_of(object));
  action.task = std::make_unique<const TaskState>(TaskState{.options = redefines ? object.options : Options(),
                                                            .parents = std::move(parents),
                                                            .parents_after = parents_of(object),
                                                            .is_finalizer = object.task->finalizes.has_value()});
}

void History::change_task(Object& object, const ast::Define& define) {
  Task& task = *object.task;
  const Session home = home_of(object);
  if (define.verb == ast::Define::Verb::create && !define.clone_of) {
    for (const Link& parent : std::exchange(task.after, {})) follows_.erase({&object, parent.object});
    task.finalizes.reset();
    task.when = nullptr;
  }
  for (const ast::ObjectName& name : define.after) {
    const Link parent = refer(Kind::task, name, home);
    remove_parent(object, parent.object);
    if (!define.flag("REMOVE")) add_parent(object, parent);
  }
  if (std::ranges::contains(define.options, "FINALIZE", &ast::Option::key)) {
    const ast::Option& option = *object.option("FINALIZE");
    task.finalizes = refer(Kind::task, {.parts = split_name(option.value), .span = option.span}, home);
    dependents_[task.finalizes->object].push_back(&object);
  }
  if (std::ranges::contains(define.unset, "FINALIZE")) task.finalizes.reset();
  if (define.when_keyword) task.when = define.when ? &*define.when : nullptr;
  for (const ast::Identifier& flag : define.flags) {
    if (flag.name == "RESUME" || flag.name == "STARTED") start(task, true, flag.span);
    // A SUSPEND in a branch may not run, so the task is still checked and priced.
    if ((flag.name == "SUSPEND" && !position_.conditional) || flag.name == "SUSPENDED") start(task, false, flag.span);
    if (flag.name.starts_with("{{")) task.executed = true;  // the placeholder may be RESUME, so assume that it runs
  }
}

void History::add_parent(Object& task, const Link& parent) {
  task.task->after.push_back(parent);
  follows_.insert({&task, parent.object});
  dependents_[parent.object].push_back(&task);
}

void History::remove_parent(Object& task, const Object* parent) {
  if (follows_.erase({&task, parent}) == 0) return;
  std::erase_if(task.task->after, [&](const Link& known) { return known.object == parent; });
}

void History::enable(Object& object) {
  object.task->enables_dependents = true;
  std::vector<Object*> pending = {&object};
  std::unordered_set<const Object*> seen = {&object};
  while (!pending.empty()) {
    Object& next = *pending.back();
    pending.pop_back();
    start(*next.task, true, {});
    for (Object* child : dependents_[&next]) {
      if (seen.contains(child) || !(follows_.contains({child, &next}) || finalizes(*child->task, next))) continue;
      seen.insert(child);
      pending.push_back(child);
    }
  }
}

void History::grant(const ast::Define& define) {
  const Link link = define.whole_schema ? Link{} : target(define.kind, define.name, &define);
  log(Verb::grant, define.kind, &define.name, link);
  if (!link.object) return;
  if (define.gives_ownership) {
    link.object->owner_role = define.grantee;
  } else {
    link.object->grants.push_back({statement_->span, define.grantee});
  }
}

}  // namespace dtplan::catalog

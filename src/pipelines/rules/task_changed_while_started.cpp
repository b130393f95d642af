#include <unordered_set>

#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

// Follows one history (a loose file, or a project's migrations) statement by statement, and tracks which root tasks are
// resumed and which parents each task has.
class StartedRoots {
 public:
  explicit StartedRoots(const catalog::Catalog& replayed) : catalog_(replayed) {}

  // A resumed root among `tasks` or above them.
  const Object* above(std::vector<const Object*> tasks) const {
    std::unordered_set<const Object*> seen;
    while (!resumed_.empty() && !tasks.empty() && seen.size() <= most_tasks_in_graph) {
      const Object* task = &referent_of(*tasks.back());
      tasks.pop_back();
      if (!seen.insert(task).second) continue;
      if (parents_of(*task).empty() && resumed_.contains(task)) return task;
      tasks.append_range(parents_of(*task));
    }
    return nullptr;
  }

  std::vector<const Object*> parents_of(const Object& task) const {
    const auto known = parents_.find(&task);
    if (known == parents_.end()) return {std::from_range, catalog_.parents(task)};
    return {std::from_range, known->second};
  }

  Span resumed_at(const Object& task) const { return resumed_.contains(&task) ? resumed_.at(&task) : Span{}; }

  void pass(const Action& change) {
    const Object* task = &referent_of(*change.object);
    if (change.object->defined) parents_[task] = change.task->parents_after;
    if (change.object->replaced && change.verb == Action::Verb::create)
      resumed_.erase(&referent_of(*change.object->replaced));
    if (change.define()->flag("SUSPEND") || change.define()->verb == ast::Define::Verb::drop) resumed_.erase(task);
    if (change.define()->flag("RESUME") || change.define()->verb == ast::Define::Verb::enable)
      resumed_[task] = change.statement->span;
  }

 private:
  const catalog::Catalog& catalog_;
  std::map<const Object*, Span> resumed_;
  std::map<const Object*, std::vector<Object*>> parents_;
};

// The scripts in which a call or a block may suspend tasks, with the first place where one does.
using HiddenSuspends = std::map<const project::Script*, std::uint32_t>;

HiddenSuspends hidden_suspends(const Dataflow& dataflow) {
  const auto suspends = [](const Step& step) {
    const auto* define = step.statement->as<ast::Define>();
    return define && define->kind == Kind::task && define->flag("SUSPEND");
  };
  HiddenSuspends found;
  for (const Run& run : dataflow.runs) {
    const bool calls_unseen = run.is_opaque() && run.unseen.front().span != run.statement;
    if (!run.owner && (calls_unseen || std::ranges::any_of(run.steps, suspends)))
      found.try_emplace(run.session->script, run.position.order);
  }
  return found;
}

void judge_change(const Check& check, const Action& change, const StartedRoots& roots, const HiddenSuspends& hidden) {
  using Verb = ast::Define::Verb;
  const ast::Define& define = *change.define();
  const Object& task = referent_of(*change.object);
  const bool drops = define.verb == Verb::drop;
  if ((define.verb != Verb::create && define.verb != Verb::alter && !drops) || change.position.applied) return;
  std::vector<const Object*> parents(std::from_range, change.task->parents);
  if (!change.object->defined && task.position.history != change.position.history)
    parents.append_range(check.catalog.parents(task));
  const bool switches = define.flag("RESUME") || define.flag("SUSPEND");
  const Object* root = roots.above(parents);
  if (!root && task.defined && roots.parents_of(task).empty() && change.verb != Action::Verb::create && !switches &&
      !drops && roots.resumed_at(task))
    root = &task;
  if (!root || root->task->graph) return;

  const Span resumed = roots.resumed_at(*root);
  // One missing SUSPEND is one fault, however many statements follow it.
  Finding* last = check.findings.empty() ? nullptr : &check.findings.back();
  if (last && last->rule == check.rule && last->trail.front().span == resumed &&
      last->span.file == define.name.span.file) {
    last->also.push_back({define.name.span, "changed too"});
    return;
  }
  // Certain only if the RESUME surely runs first (same file, or a versioned migration) and this history defines both
  // tasks. An unchanged repeatable migration is skipped, and another file may link its tasks later.
  const bool is_sure = (resumed.file == change.statement->span.file ||
                        change.session.script->deployment == project::Deployment::versioned) &&
                       change.object->defined && root->defined;
  const std::string_view verb = change.verb == Action::Verb::create ? "created"
                                : drops                             ? "dropped"
                                : define.flag("RESUME")             ? "resumed"
                                : switches                          ? "suspended"
                                                                    : "altered";
  const auto call = hidden.find(change.session.script);
  const bool may_be_suspended = call != hidden.end() && call->second < change.position.order;
  Finding& finding = check.error_if(
      !may_be_suspended, certain_if(is_sure), task, define.name.span,
      root == &task ? fmt("the task {} is altered while it is resumed", task.quoted())
                    : fmt("the task {} is {} while its root {} is resumed", task.quoted(), verb, root->quoted()));
  finding.trail.push_back({resumed, "resumed here"});
  finding.statement = change.statement->span;
}

}  // namespace

void task_changed_while_started(const Check& check) {
  const HiddenSuspends hidden = hidden_suspends(check.dataflow);
  std::map<std::size_t, StartedRoots> histories;
  for (const Action& change : check.catalog.actions()) {
    if (change.kind != Kind::task || !change.task) continue;
    StartedRoots& roots = histories.try_emplace(change.position.history, check.catalog).first->second;
    if (change.position.ordered) judge_change(check, change, roots, hidden);
    if (change.position.ordered || !change.define()->flag("RESUME")) roots.pass(change);
  }
}

}  // namespace dtplan::pipelines

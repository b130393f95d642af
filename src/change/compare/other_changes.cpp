#include "change/compare/other_changes.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "analysis/subjects.h"
#include "base/text.h"
#include "change/compare/predicate.h"
#include "change/syntax/tokens.h"

namespace dtplan::change {
namespace {

using catalog::Kind;

// The body's words, for comparison. It uses rendered text where the AST keeps that (DML), and else the text as written.
std::vector<std::string> words_of_body(const Object& object) {
  std::vector<std::string> words;
  if (!object.program) return words;
  resolve::for_each_statement(*object.program, [&](const ast::Statement& statement) {
    const auto* dml = statement.as<ast::Dml>();
    if (!statement.as<ast::Block>())
      words.append_range(normal_words(dml && !dml->text.empty() ? dml->text : statement.span.text()));
  });
  return words;
}

std::set<Name> parent_names(const Side& side, const Object& task) {
  return {std::from_range, side.catalog.parents(task) | std::views::transform(&Object::name)};
}

// What changed in a task, a procedure, a stage or the like. Suspending or resuming a task does not count.
std::vector<std::string> edits_to_definition(const Deployment& deployment, const Object& was, const Object& is) {
  std::vector<std::string> edits;
  if (was.program != is.program && words_of_body(was) != words_of_body(is)) edits.emplace_back("body");
  std::set<std::string> keys(std::from_range, was.options | std::views::keys);
  keys.insert_range(is.options | std::views::keys);
  for (const std::string& key : keys) {
    const ast::Option* old = was.option(key);
    const ast::Option* now = is.option(key);
    const bool is_same_interval = key == "SCHEDULE" && is.task && was.task->cadence && is.task->cadence &&
                                  !is.task->cadence->schedule.cron && !was.task->cadence->schedule.cron &&
                                  was.task->cadence->runs_per_day == is.task->cadence->runs_per_day;
    if (!old || !now || !(is_same_interval || same_meaning(old->value, now->value))) edits.push_back(key);
  }
  if (is.kind == Kind::task) {
    if (!same_expression(was.task->when, is.task->when)) edits.emplace_back("WHEN");
    if (parent_names(deployment.before, was) != parent_names(deployment.after, is)) edits.emplace_back("AFTER");
  }
  if (was.name != is.name) edits.emplace_back("name");
  if (edits.empty() && is.kind == Kind::procedure && is.define != was.define && !is_kept(deployment, is) &&
      !same_meaning(was.statement.text(), is.statement.text()) && !is.program)
    edits.emplace_back("body");
  return edits;
}

std::vector<std::string> edits_to(const Deployment& deployment, const Object& was, const Object& is) {
  if (!is.written) return edits_to_definition(deployment, was, is);
  const PlannedChange& planned = deployment.planned(is);
  std::vector<std::string> edits = planned.edits.listed();
  if (was.name != is.name) edits.emplace_back("name");
  if (is.kind == Kind::stream && was.source && is.source && was.source->object->name != is.source->object->name) {
    std::erase(edits, "properties");
    edits.emplace_back("source");
  }
  const bool is_routine = is.deployment() == project::Deployment::always;
  if (edits.empty() && planned.kind == PlannedChange::Kind::replaced && !is_routine) edits.emplace_back("replaced");
  return edits;
}

bool is_scheduled(const Object& task) {
  const Object* driver = catalog::driver_of(task);
  return driver && (driver->option("SCHEDULE") || driver->task->when);
}

class Lister {
 public:
  Lister(const Deployment& deployment, const Removals& removals)
      : deployment_(deployment), after_(deployment.after), removals_(removals) {}

  std::vector<OtherChange> run() && {
    for (const Object* object : after_.everything()) add_definition(*object);
    for (const Removal& removal : removals_.all()) add_removal(removal);
    for (const catalog::Action* action : deployment_.actions()) add_alteration_of_outsider(*action);
    const auto& focus = after_.analysis.compilation->repository.focus;
    std::erase_if(changes_, [&](const OtherChange& change) {
      return change.kind == Kind::dynamic_table || (!focus.empty() && !analysis::is_in_focus(change.span, focus));
    });
    std::ranges::stable_sort(changes_, {}, [](const OtherChange& change) {
      return std::make_tuple(change.kind != Kind::task, change.kind != Kind::stream, change.kind,
                             std::cref(change.name));
    });
    for (OtherChange& change : changes_) change.name = shown_name(change.kind, change.name);
    return std::move(changes_);
  }

 private:
  void add_definition(const Object& object) {
    if (object.kind == Kind::dynamic_table || object.is_temporary()) return;
    const Object* was = deployment_.before.named(object.name, object, after_);
    const bool takes_its_place = was && object.written && was != origin_of(deployment_, object);  // by RENAME or SWAP
    if (!was) was = origin_of(deployment_, object);
    if (removals_.drops(object)) {
      if (was && removed_.insert(was).second) add(OtherChange::Kind::removed, after_, object, {});
      return;
    }
    kept_.insert(was);
    std::vector<std::string> edits;
    if (was) edits = takes_its_place ? std::vector<std::string>{"replaced"} : edits_to(deployment_, *was, object);
    const bool is_withheld = object.written && deployment_.planned(object).kind == PlannedChange::Kind::withheld;
    if ((is_withheld && !edits.empty()) || (!was && !is_run(deployment_, object))) edits.emplace_back("not deployed");
    if (object.kind == Kind::task) {
      const bool ran = was && deployment_.before.is_running(*was);
      if (!after_.is_running(object) && (ran || (!was && is_scheduled(object)))) edits.emplace_back("left suspended");
      if (after_.is_running(object) && was && !ran) edits.emplace_back("resumed");
    }
    if (!was || !edits.empty())
      add(was ? OtherChange::Kind::modified : OtherChange::Kind::added, after_, object, std::move(edits));
  }

  void add_removal(const Removal& removal) {
    if (removal.was && (kept_.contains(removal.was) || !removed_.insert(removal.was).second)) return;
    if (!removal.action) return add(OtherChange::Kind::removed, deployment_.before, *removal.was, {});
    if (!removal.was && (removal.action->object->defined || is_made_by_the_change(removal.name))) return;
    OtherChange& change = add(*removal.action, removal.kind, removal.name);
    if (removal.how == Removal::How::renamed) change.edits = {"name"};
    change.change = removal.how == Removal::How::renamed ? OtherChange::Kind::modified : OtherChange::Kind::removed;
  }

  bool is_made_by_the_change(const Name& name) {
    if (!made_) {
      made_.emplace();
      for (const Object& object : after_.catalog.all()) {
        if (object.defined && !object.local && deployment_.runs_whole(*object.session.script))
          made_->insert(first_name_of(object));
      }
    }
    return made_->contains(name);
  }

  // Records an ALTER of an object that the project does not define.
  void add_alteration_of_outsider(const catalog::Action& action) {
    if (action.verb != catalog::Action::Verb::alter || action.target.object || action.object->defined) return;
    const Name& name = action.object->name;
    if (is_made_by_the_change(name)) return;
    const auto [entry, is_new] = outsiders_.try_emplace({action.kind, name}, changes_.size());
    if (is_new) add(action, action.kind, name);
    std::vector<std::string>& edits = changes_[entry->second].edits;
    const auto note = [&](const std::string& edit) {
      if (!std::ranges::contains(edits, edit)) edits.push_back(edit);
    };
    for (const ast::Option& option : action.options()) note(option.key);
    const auto* alter = action.statement->as<ast::Alter>();
    const auto* change = alter ? std::get_if<ast::Alter::Change>(&alter->action) : nullptr;
    if (change && change->alters_columns) note("columns");
    const ast::Define* define = action.define();
    if (!define) return;
    if (define->body) note("body");
    if (define->flag("SUSPEND")) note("left suspended");
    if (define->flag("RESUME") && std::erase(edits, "left suspended") == 0) note("resumed");
  }

  void add(OtherChange::Kind change, const Side& side, const Object& object, std::vector<std::string> edits) {
    changes_.push_back({change, object.kind, object.name, side.project_of(object), object.span, std::move(edits)});
  }

  OtherChange& add(const catalog::Action& action, Kind kind, const Name& name) {
    return changes_.emplace_back(OtherChange{.kind = kind,
                                             .name = name,
                                             .project = after_.analysis.projects[action.session.project].root,
                                             .span = action.name->span});
  }

  const Deployment& deployment_;
  const Side& after_;
  const Removals& removals_;
  std::set<const Object*> kept_;  // this and `removed_` hold objects of the old side
  std::set<const Object*> removed_;
  std::optional<std::set<Name>> made_;
  std::map<std::pair<Kind, Name>, std::size_t> outsiders_;
  std::vector<OtherChange> changes_;
};

}  // namespace

std::string_view to_string(OtherChange::Kind change) {
  return std::array{"added", "removed", "modified"}[static_cast<std::size_t>(change)];
}

std::vector<OtherChange> other_changes(const Deployment& deployment, const Removals& removals) {
  return Lister(deployment, removals).run();
}

std::set<std::string> tasks_left_suspended(const Deployment& deployment) {
  std::set<const Object*> edited_roots;
  std::vector<const Object*> stopped;
  for (const Object* task : deployment.after.catalog.tasks()) {
    if (task->dropped) continue;
    const Object* was = origin_of(deployment, *task);
    // Only tasks from ordered scripts count. In a declarative project, a task is suspended because the user said so.
    const bool is_made_anew = task->position.ordered && is_run(deployment, *task);
    if (!was || is_made_anew || !edits_to_definition(deployment, *was, *task).empty())
      edited_roots.insert(task->task->root);
    if (was && task->position.ordered && deployment.before.is_running(*was) && !deployment.after.is_running(*task))
      stopped.push_back(task);
  }
  for (const catalog::Action* action : deployment.actions()) {
    if (action->verb != catalog::Action::Verb::drop || !action->task) continue;
    for (const Object* parent : action->task->parents) edited_roots.insert(catalog::referent_of(*parent).task->root);
  }
  std::set<std::string> names;
  for (const Object* task : stopped) {
    if (edited_roots.contains(task->task->root)) names.insert(task->name.text());
  }
  return names;
}

}  // namespace dtplan::change

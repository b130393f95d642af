#include "change/compare/removals.h"

#include <algorithm>
#include <ranges>

#include "base/placeholder.h"

namespace dtplan::change {
namespace {

using catalog::Action;
using catalog::Kind;

bool share_names(Kind one, Kind other) { return one == other || (one <= Kind::stream && other <= Kind::stream); }

// How likely two names are the same object; null if they cannot be. Only the database part may be unknown.
std::optional<Confidence> likeness(const Name& one, const Name& other) {
  const auto is_vague = [](const std::string& database) { return database.empty() || has_placeholder(database); };
  if (one.object != other.object || one.schema != other.schema) return std::nullopt;
  if (one.database == other.database) return Confidence::certain;
  return is_vague(one.database) || is_vague(other.database) ? std::optional(Confidence::likely) : std::nullopt;
}

struct Container {
  Kind kind;
  Name name;
};

std::array<Container, 2> containers_of(const Name& name) {
  return {Container{Kind::schema, {.database = name.database, .object = name.schema}},
          Container{Kind::database, {.object = name.database}}};
}

Name name_in(const Action& action) { return action.session.qualified(*action.name, action.kind); }

bool suspends(const Action& action) {
  if (const ast::Define* define = action.define()) return define->flag("SUSPEND") != nullptr;
  const auto* alter = action.statement->as<ast::Alter>();
  const auto* suspension = alter ? std::get_if<ast::Alter::Suspend>(&alter->action) : nullptr;
  return suspension && suspension->suspended;
}

const ast::ObjectName* new_name_in(const Action& action) {
  if (const ast::Define* define = action.define()) return define->renamed_to ? &*define->renamed_to : nullptr;
  const auto* alter = action.statement->as<ast::Alter>();
  const auto* renaming = alter ? std::get_if<ast::Alter::Rename>(&alter->action) : nullptr;
  return renaming ? &renaming->to : nullptr;
}

catalog::Match live_match(const Side& side, const catalog::Lookup& wanted) {
  const catalog::Match match = side.catalog.index().find(wanted);
  return match.object && match.object->is_live() ? match : catalog::Match{};
}

// Converts a session of `its_side` for use on `side`, where its project may have another index.
catalog::Session on_side(const Side& side, catalog::Session session, const Side& its_side) {
  const auto& projects = side.analysis.projects;
  const auto same =
      std::ranges::find(projects, its_side.analysis.projects[session.project].root, &analysis::ProjectSummary::root);
  if (same != projects.end()) session.project = static_cast<std::size_t>(same - projects.begin());
  return session;
}

// Whether `now`, the final owner of a name, is created after the statement that removes that name.
bool is_made_again(const Deployment& deployment, const Action& action, const Object& now) {
  if (is_run(deployment, now)) return true;
  if (now.position.history == action.position.history) return now.deployment() != project::Deployment::repeatable;
  return now.deployment() >= project::Deployment::dcm;  // a declarative tool recreates whatever is missing
}

}  // namespace

std::set<std::string_view> files_not_understood(const Side& side) {
  std::set<std::string_view> files;
  for (const Finding& finding : side.analysis.compilation->repository.findings) {
    if (finding.span && finding.severity != Severity::note && finding.rule != "unbound-condition" &&
        finding.rule != "missing-model")
      files.insert(finding.span.file->path());
  }
  for (const catalog::ParsedScript& script : side.analysis.compilation->scripts) {
    if (script.parsed->failed > 0) files.insert(script.source->file->path());
  }
  return files;
}

Name shown_name(Kind kind, const Name& name) {
  return kind == Kind::schema ? Name{.schema = name.database, .object = name.object} : name;
}

Removals::Removals(const Deployment& deployment) : deployment_(deployment) {
  add_statements();
  add_lost_definitions();
  for (std::size_t i = 0; i < all_.size(); ++i) by_last_part_.emplace(all_[i].name.object, i);
}

void Removals::add_statements() {
  const auto note = [](Statements& statements, const Action& action) {
    const Name name =
        action.target.object && action.verb == Action::Verb::drop ? action.target.object->name : name_in(action);
    statements.emplace(name.object, std::pair(action.kind, name));
  };
  Statements dropped_before;
  for (const Action& action : deployment_.before.catalog.actions()) {
    if (action.verb == Action::Verb::drop) note(dropped_before, action);
  }
  std::set<const project::Script*> teardowns;
  for (const Action* action : deployment_.actions()) {
    if (action->verb != Action::Verb::drop && !new_name_in(*action)) continue;
    add_statement(*action, dropped_before);
    if (action->verb == Action::Verb::drop && !project::is_migration(action->session.script->deployment))
      teardowns.insert(action->session.script);
  }
  for (const Removal& removal : all_) {
    if (removal.how == Removal::How::dropped)
      dropped_.emplace(removal.name.object, std::pair(removal.kind, removal.name));
  }
  torn_down_ = dropped_;
  for (const Action& action : teardowns.empty() ? std::span<const Action>() : deployment_.after.catalog.actions()) {
    if (teardowns.contains(action.session.script) && (action.verb == Action::Verb::drop || suspends(action)))
      note(torn_down_, action);
  }
}

void Removals::add_statement(const Action& action, const Statements& dropped_before) {
  if (action.object->is_temporary()) return;
  const catalog::Session old_session = on_side(deployment_.before, action.session, deployment_.after);
  catalog::Lookup wanted = catalog::lookup(action.kind, *action.name, action.session);
  if (action.kind == Kind::procedure || (action.kind == Kind::function && action.verb == Action::Verb::drop))
    wanted.parameter_types = &action.object->parameter_types;
  const Object* now = live_match(deployment_.after, wanted).object;
  if (now && (is_made_again(deployment_, action, *now) || action.verb != Action::Verb::drop)) return;
  // DROP VIEW IF EXISTS leaves a table alone.
  if (now && now->kind != action.kind && (action.kind != Kind::table || !now->is_table())) return;

  wanted.session = &old_session;
  const Object* was = live_match(deployment_.before, wanted).object;
  if (!was && names(dropped_before, {.kind = action.kind, .name = wanted.name})) return;
  const ast::ObjectName* new_name = new_name_in(action);
  all_.push_back({.how = new_name ? Removal::How::renamed : Removal::How::dropped,
                  .kind = was ? was->kind : action.kind,
                  .name = was ? was->name : wanted.name,
                  .new_name = new_name ? action.session.qualified(*new_name, action.kind) : Name{},
                  .was = was,
                  .action = &action});
}

void Removals::add_lost_definitions() {
  const Side& before = deployment_.before;
  const Side& after = deployment_.after;
  std::set<const Object*> told;
  for (const Removal& removal : all_) told.insert(removal.was);
  const std::set<std::string_view> unread = files_not_understood(after);
  std::map<const Object*, Name> new_names;  // for each renamed object of the old side
  for (const Object* object : after.live()) {
    const Object* origin = deployment_.planned(*object).origin;
    if (origin && origin->name != object->name) new_names.emplace(origin, object->name);
  }
  for (const Object* old : before.everything()) {
    if (old->is_temporary() || old->kind >= Kind::integration || told.contains(old) ||
        after.named(old->name, *old, before))
      continue;
    if (const auto renamed = new_names.find(old); renamed != new_names.end()) {
      all_.push_back({Removal::How::renamed, old->kind, old->name, renamed->second, old});
      continue;
    }
    // Do not report it as removed if a file that was not understood, or code that was not followed, may still define
    // it.
    const bool is_torn_down = names(dropped_, *old);
    if (!is_torn_down && (unread.contains(old->session.script->file->path()) ||
                          after.analysis.compilation->repository.outside.unfollowed_definition(old->name)))
      continue;
    const bool is_dropped = is_torn_down || deployment_.drops(*old);
    all_.push_back({.how = is_dropped ? Removal::How::dropped : Removal::How::no_longer_defined,
                    .kind = old->kind,
                    .name = old->name,
                    .was = old});
  }
}

bool Removals::names(const Statements& statements, const Object& object) {
  const auto has = [&](Kind kind, const Name& name) {
    const auto [first, last] = statements.equal_range(name.object);
    return std::any_of(first, last, [&](const auto& entry) {
      return share_names(entry.second.first, kind) && likeness(entry.second.second, name);
    });
  };
  return has(object.kind, object.name) ||
         (object.kind < Kind::warehouse &&
          std::ranges::any_of(containers_of(object.name), [&](const Container& it) { return has(it.kind, it.name); }));
}

bool Removals::drops(const Object& object) const {
  return object.deployment() != project::Deployment::versioned && !is_run(deployment_, object) &&
         object.deployment() < project::Deployment::dcm && object.parameter_types.empty() && names(dropped_, object);
}

Removals::Found Removals::find_named(const Use& use, const Object& user) const {
  const auto [first, last] = by_last_part_.equal_range(use.name.object);
  if (first == last) return {};
  const catalog::Session old_session = on_side(deployment_.before, user.session, deployment_.after);
  catalog::Lookup wanted{use.kind, use.name, &user.session, use.name.schema.empty()};
  const Object* now = use.has_no_overload ? nullptr : live_match(deployment_.after, wanted).object;
  wanted.session = &old_session;
  const catalog::Match then = live_match(deployment_.before, wanted);
  for (const auto& [last_part, index] : std::ranges::subrange(first, last)) {
    const Removal& removal = all_[index];
    if (!share_names(removal.kind, use.kind) || (use.follows_rename && removal.how == Removal::How::renamed)) continue;
    if (now && (!removal.action || !removal.was || origin_of(deployment_, *now) != removal.was)) continue;
    // Overloads share a name, so a lookup by name alone finds none of them.
    const bool is_routine = use.kind == Kind::function || use.kind == Kind::procedure;
    if (removal.was && removal.was == then.object) return {&removal, then.confidence};
    if (const auto sureness = likeness(removal.name, use.name); sureness && (!then.object || is_routine))
      return {&removal, *sureness};
  }
  return {};
}

Removals::Found Removals::find(const Use& use, const Object& user) const {
  if (const Found found = find_named(use, user); found.removal || use.kind >= Kind::warehouse) return found;
  const Object* now = live_match(deployment_.after, {use.kind, use.name, &user.session}).object;
  if (now && is_run(deployment_, *now)) return {};
  for (const Container& container : containers_of(use.name)) {
    const auto [first, last] = by_last_part_.equal_range(container.name.object);
    for (const auto& [last_part, index] : std::ranges::subrange(first, last)) {
      const auto sureness = likeness(all_[index].name, container.name);
      if (all_[index].kind == container.kind && sureness) return {&all_[index], *sureness};
    }
  }
  return {};
}

}  // namespace dtplan::change

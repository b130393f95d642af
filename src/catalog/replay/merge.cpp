#include "catalog/replay/merge.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/placeholder.h"
#include "catalog/alter.h"
#include "sql/options.h"

namespace dtplan::catalog {
namespace {

bool is_loose(const Object& object) { return object.deployment() == project::Deployment::loose; }
bool is_dumped(const Object& object) { return object.deployment() == project::Deployment::dump; }

// When two files define a name, the later wins. But a live object beats a dropped one, a tool's script beats a loose
// one, a dynamic table beats another kind, and a later IF NOT EXISTS loses.
bool takes_the_name(const Object& later, const Object& earlier) {
  if (later.dropped != earlier.dropped) return earlier.dropped;
  if (is_loose(later) != is_loose(earlier)) return is_loose(earlier);
  if (later.kind != earlier.kind && (later.kind == Kind::dynamic_table || earlier.kind == Kind::dynamic_table))
    return later.kind == Kind::dynamic_table;
  return later.dropped || !(later.written ? static_cast<bool>(later.written->if_not_exists) : later.define->guarded);
}

void contend(Object& object, Index& index) {
  Object* earlier = index.same_as(object);
  if (!earlier) return index.add(object);
  if (earlier->position.history != object.position.history) earlier->contested = object.contested = true;
  if (!takes_the_name(object, *earlier)) {
    object.superseded_by = earlier;
    earlier->defined_twice |= !object.dropped;
    return;
  }
  earlier->superseded_by = &object;
  object.defined_twice = earlier->session.script != object.session.script;
  index.remove(*earlier);
  index.add(object);
}

// Picks the definition that wins each name. Migrations go last: one that names no database can match a definition in
// any database, so those must be in the index first.
void choose_definitions(Store& store, Index& index) {
  for (const bool migrations : {false, true}) {
    for (Object& object : store.objects) {
      if (!object.defined || project::is_migration(object.deployment()) != migrations) continue;
      if (!object.superseded_by && !(migrations && object.dropped)) contend(object, index);
    }
  }
}

// GET_DDL writes the same statement for an object whether it dumps the database, the schema or the object alone, but
// qualifies the name differently. This finds the copy with the fullest name.
const Object* fuller_dump_of(const Object& object, const Index& index) {
  const Name& name = object.name;
  const auto namesakes = name.schema.empty() && object.kind != Kind::schema
                             ? index.in_any_schema(object.kind, name.object)
                             : index.candidates(object.kind, name);
  const Object* fullest = nullptr;
  for (const Object* other : namesakes) {
    const bool says_more = other->name != name && (!fullest || fullest->name.database.empty());
    if (says_more && is_dumped(*other) && other->session.project == object.session.project &&
        other->session.script != object.session.script &&
        sql::same_tokens(other->statement.text(), object.statement.text())) {
      fullest = other;
    }
  }
  return fullest;
}

void fold_repeated_dumps(Store& store, Index& index) {
  if (std::ranges::none_of(store.objects, is_dumped)) return;
  for (Object& object : store.objects) {
    if (!object.defined || object.dropped || object.superseded_by || !object.name.database.empty()) continue;
    if (!is_dumped(object) && !is_loose(object)) continue;  // a view's dump looks like any script
    object.superseded_by = fuller_dump_of(object, index);
    if (object.superseded_by) index.remove(object);
  }
}

// The definition in another file that a statement names.
Match find_elsewhere(const Action& action, const ast::ObjectName& name, const Index& index) {
  const Session& session = action.session;
  Lookup wanted{action.kind, session.qualified(name, action.kind), &session};
  Match match = index.find(wanted.kind, wanted.name, session.project);
  const auto* statement = action.statement->as<ast::Alter>();
  if (!match.object && action.verb != Action::Verb::write) {
    // An ALTER of options or columns may match an object even if one side's schema is unknown. Riskier statements, such
    // as a rename, may not, unless the other side's schema is PUBLIC.
    wanted.exact = !statement || !std::holds_alternative<ast::Alter::Change>(statement->action);
    match = index.find(wanted);
    if (match.object && match.object->kind != action.kind) return {};
  }
  if (!match.object || match.object == action.other) return {};
  // A statement cannot refer to an object that its own history creates later.
  const LogPosition& made = match.object->position;
  const bool is_later = project::is_migration(session.script->deployment) ? action.position.history == made.history
                                                                          : statement && action.position.precedes(made);
  return is_later ? Match{} : match;
}

// A loose script that suspends another file's object is taken to be a maintenance script, run by hand. Its SUSPEND is
// ignored, because the pipeline normally runs.
bool suspends_by_hand(const Action& action, const ast::Alter& statement) {
  const auto* suspend = std::get_if<ast::Alter::Suspend>(&statement.action);
  return suspend && suspend->suspended && action.session.script->deployment == project::Deployment::loose;
}

void apply_elsewhere(Action& action, Index& index) {
  action.target = find_elsewhere(action, *action.name, index);
  Object* object = action.target.object;
  if (object && action.verb == Action::Verb::copy) copy_definition(*action.other, *object);
  const auto* statement = action.statement->as<ast::Alter>();
  if (!object || !statement) return;
  if (const auto* renaming = std::get_if<ast::Alter::Rename>(&statement->action)) {
    rename(*object, renaming->to, action.session, index);
  } else if (const auto* swapping = std::get_if<ast::Alter::Swap>(&statement->action)) {
    if (action.other->defined) return;  // the swap in its own history already gave it the name
    Object* other = find_elsewhere(action, swapping->with, index).object;
    if (!other) rename(*object, swapping->with, action.session, index);
    if (other && other != object) swap_names(*object, *other, index);
  } else if (!suspends_by_hand(action, *statement)) {
    alter(*object, *statement, action.session);
  }
}

void apply_across_files(Store& store, Index& index) {
  using enum Action::Verb;
  for (Action& action : store.actions) {
    if (!action.target.object && (action.verb == copy || action.verb == write || action.statement->as<ast::Alter>()))
      apply_elsewhere(action, index);
  }
}

void find_successors(Store& store, const Index& index) {
  for (std::size_t i = 0, known = store.objects.size(); i < known; ++i) {
    Object& object = store.objects[i];
    if (!object.defined || (!object.dropped && !object.superseded_by)) continue;
    Object* successor = index.same_as(object);
    if (!successor && !object.dropped) {
      const Object* last = object.superseded_by;
      while (last->superseded_by) last = last->superseded_by;
      successor = &store.objects[last->id];
    }
    // After a migration drops an object, a stand-in holds its name.
    object.current.object = successor ? successor
                                      : &store.add({.kind = object.kind,
                                                    .name = object.name,
                                                    .statement = object.statement,
                                                    .session = object.session,
                                                    .position = object.position,
                                                    .dropped = true});
  }
}

void pass_on_to(Object& object, const Object& stand_in) {
  if (stand_in.position.history == object.position.history) return;
  if (stand_in.dropped) {
    object.contested |= !stand_in.removals.empty();
    return;
  }
  if (object.written) return;  // apply_across_files has already applied its ALTERs
  for (const auto& [key, option] : stand_in.options) object.options.insert_or_assign(key, option);
  object.columns_altered |= stand_in.columns_altered;
  if (stand_in.has_key()) object.keys.append_range(stand_in.keys);
  object.grants.append_range(stand_in.grants);
  if (stand_in.clustered) object.clustered = stand_in.clustered;
  if (stand_in.program) object.program = stand_in.program;
  if (!object.task || !stand_in.task) return;
  const Task& said = *stand_in.task;
  Task& task = *object.task;
  task.after.append_range(said.after);
  if (said.finalizes) task.finalizes = said.finalizes;
  if (said.when) task.when = said.when;
  task.started |= said.ever_started;
  task.executed |= said.executed;
  task.enables_dependents |= said.enables_dependents;
}

void match_stand_in(Object& stand_in, Index& index) {
  Lookup wanted{stand_in.kind, stand_in.name, &stand_in.session};
  if (stand_in.kind == Kind::procedure) wanted.parameter_types = &stand_in.parameter_types;
  const Match found = index.find(wanted);
  if (!found.object || (!found.object->defined && found.object->name != stand_in.name)) {
    if (!stand_in.dropped) index.add(stand_in);
    return;
  }
  stand_in.current = {.object = found.object, .match = found.confidence};
  pass_on_to(*found.object, stand_in);
}

void apply_wide_grants(Store& store) {
  auto grants = store.actions | std::views::filter([](const Action& action) {
                  return action.verb == Action::Verb::grant && !action.object;
                });
  if (grants.empty()) return;
  // Tasks and procedures, listed under both their database and their schema. The bool in the key is true for a
  // database.
  std::map<std::tuple<std::size_t, Kind, bool, std::string>, std::vector<Object*>> held;
  for (Object& object : store.objects) {
    if (object.kind != Kind::task && object.kind != Kind::procedure) continue;
    held[{object.session.project, object.kind, true, object.name.database}].push_back(&object);
    held[{object.session.project, object.kind, false, object.name.schema}].push_back(&object);
  }
  const auto is_known = [](const std::string& name) { return !name.empty() && !has_placeholder(name); };
  for (const Action& action : grants) {
    const ast::Define& grant = *action.define();
    const Name holder = action.session.qualified(grant.name, grant.whole_database ? Kind::database : Kind::schema);
    for (Object* object : held[{action.session.project, grant.kind, grant.whole_database, holder.object}]) {
      const std::string& database = object->name.database;
      if (is_known(holder.database) && is_known(database) && holder.database != database) continue;
      if (grant.gives_ownership) object->owner_role = grant.grantee;
      if (!grant.gives_ownership) object->grants.push_back({action.statement->span, grant.grantee});
    }
  }
}

}  // namespace

void merge_histories(Store& store, Index& index) {
  choose_definitions(store, index);
  fold_repeated_dumps(store, index);
  apply_across_files(store, index);
  find_successors(store, index);
  for (Object& object : store.objects) {
    if (!object.defined) match_stand_in(object, index);
  }
  for (Action& action : store.actions) {
    const Link* found = action.define() && action.object && !action.target.object ? &action.object->current : nullptr;
    if (found && found->object->defined) action.target = {found->object, found->match};
  }
  apply_wide_grants(store);
  if (store.account) store.account = store.account->current.object;
}

}  // namespace dtplan::catalog

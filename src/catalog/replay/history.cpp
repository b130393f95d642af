#include "catalog/replay/history.h"

#include <ranges>

#include "base/overloaded.h"
#include "catalog/alter.h"

namespace dtplan::catalog {
namespace {

bool reads_or_writes_rows(const ast::Statement& statement) {
  if (const auto* create = statement.as<ast::Create>())
    return create->query && (create->kind == Kind::table || create->kind == Kind::hybrid_table);
  return statement.as<ast::Dml>() || statement.as<ast::Invoke>() || statement.as<ast::Block>() ||
         statement.as<ast::Opaque>();
}

bool drops_or_suspends(const ast::Statement& statement) {
  if (const auto* define = statement.as<ast::Define>()) return define->verb == ast::Define::Verb::drop;
  const auto* alteration = statement.as<ast::Alter>();
  const auto* suspend = alteration ? std::get_if<ast::Alter::Suspend>(&alteration->action) : nullptr;
  return statement.as<ast::Drop>() || (suspend && suspend->suspended);
}

// Whether it is like `CREATE TABLE IDENTIFIER(:name)`. That may create any number of objects, so it is not replayed.
bool is_named_at_run_time(const ast::Statement& statement) {
  const auto* create = statement.as<ast::Create>();
  return create && create->name.parts.empty() && create->name.computed.empty();
}

std::pair<std::string, std::string> container_of(const Object& object) {
  return {object.name.database, object.kind == Kind::schema ? object.name.object : object.name.schema};
}

// CREATE OR ALTER gives an object a new definition, but it stays the same object.
void redefine(Object& object, Object described) {
  Object old = std::exchange(object, std::move(described));
  if (object.name.database.empty()) object.name.database = object.home.database = old.name.database;
  object.id = old.id;
  object.position.order = old.position.order;
  object.current = old.current;
  object.schema = old.schema;
  object.database = old.database;
  object.source = old.source;
  object.stream = old.stream;
  object.bound = std::move(old.bound);
  object.owner_role = std::move(old.owner_role);
  object.grants = std::move(old.grants);
  object.task = std::move(old.task);
  object.removals = std::move(old.removals);
  object.replaced = old.replaced;
  object.clashes_with = old.clashes_with;
}

}  // namespace

void History::replay(const ParsedScript& script, bool applied) {
  const project::Script& source = *script.source;
  session_ = {.project = script.project, .script = &source, .database = source.database, .schema = source.schema};
  role_.clear();
  position_.applied = applied;
  position_.ordered = source.deployment == project::Deployment::loose || project::is_migration(source.deployment);
  for (const ast::Statement& statement : script.parsed->statements) {
    run(statement);
    if (reads_or_writes_rows(statement)) log(Verb::run, Kind::table, nullptr, {});
  }
}

void History::run(const ast::Statement& statement) {
  statement_ = &statement;
  ++position_.order;
  statement.visit(Overloaded{
      [&](const ast::Create& node) { create(node); },
      [&](const ast::Alter& node) { apply(node); },
      [&](const ast::Drop& node) { drop(node); },
      [&](const ast::Define& node) { apply(node); },
      [&](const ast::Dml& node) { write(node); },
      [&](const ast::Use& node) { session_.use(node); },
      [&](const ast::UseRole& node) { role_ = session_.written(node.role).object; },
      [&](const ast::Set& node) { session_.assign(node); },
      [&](const ast::Block& node) { run_block(node); },
      [](const auto&) {},
  });
  statement_ = &statement;
}

// We cannot tell which branch runs, so the statements of all branches are applied. DROPs, and the SUSPEND of a dynamic
// table, are skipped.
void History::run_block(const ast::Block& block) {
  if (block.kind == ast::Block::Kind::handlers) return;
  const LogPosition outside = position_;
  position_.ordered = false;
  position_.conditional = true;
  for (const ast::Statement& statement : block.bodies | std::views::join) {
    if (!drops_or_suspends(statement) && !is_named_at_run_time(statement)) run(statement);
  }
  position_.ordered = outside.ordered;
  position_.conditional = outside.conditional;
}

Action& History::log(Verb verb, Kind kind, const ast::ObjectName* name, const Link& link) {
  return store_.actions.emplace_back(
      Action{.verb = verb,
             .statement = statement_,
             .session = session_,
             .position = position_,
             .kind = kind,
             .name = name,
             .object = link.object,
             .target = link.object && link.object->defined ? Match{link.object, link.match} : Match{}});
}

Link History::refer(const Lookup& wanted, Span span) {
  Match found = live_.find(wanted);
  if (!found.object) {
    found.object = &store_.add({.kind = wanted.kind,
                                .name = wanted.name,
                                .span = span,
                                .statement = statement_->span,
                                .session = session_,
                                .position = position_,
                                .owner_role = role_});
    if (wanted.parameter_types) found.object->parameter_types = *wanted.parameter_types;
    live_.add(*found.object);
  }
  return {found.object, span, found.confidence, position_.order};
}

// A name in a definition is looked up in that object's own schema, then in the script's.
Link History::refer(Kind kind, const ast::ObjectName& name, const Session& session) {
  const Lookup first = lookup(kind, name, session);
  const Lookup second = lookup(kind, name, session_);
  return refer(live_.find(first).object || !live_.find(second).object ? first : second, name.span);
}

Link History::target(Kind kind, const ast::ObjectName& name, const ast::Define* define,
                     const std::vector<std::string>* parameter_types) {
  Lookup wanted = lookup(kind, name, session_);
  wanted.exact = !wanted.bare || !define;
  wanted.parameter_types = define && kind == Kind::procedure ? &define->parameter_types : parameter_types;
  return refer(wanted, name.span);
}

// Adds a new definition, replacing or redefining any object of its name. Returns null if IF NOT EXISTS skips it.
Object* History::place(Object described, Span or_replace, bool or_alter, bool guarded) {
  Object* existing = live_.same_as(described);
  const bool exists = existing && existing->defined;
  const bool of_one_kind = exists && existing->kind == described.kind;
  const bool clashes = exists && !of_one_kind && described.kind == Kind::dynamic_table;
  if (exists && guarded && !or_replace && !clashes) return nullptr;
  if (of_one_kind && or_alter && !(position_.conditional && described.has_query())) {
    live_.remove(*existing);
    redefine(*existing, std::move(described));
    live_.add(*existing);
    note_container(*existing);
    return existing;
  }

  Object& object = store_.add(std::move(described));
  object.owner_role = role_;
  // Inside a block, the existing object may be dropped first, so that is not a clash.
  if (clashes && !position_.conditional && !existing->position.conditional) object.clashes_with = existing;
  if (of_one_kind) existing->superseded_by = &object;
  if (existing && or_replace) {
    remove(*existing, Removal::How::replaced, cover(or_replace, object.span));
    object.replaced = existing;
  } else if (existing) {
    retire(*existing);
  } else if (or_replace) {
    empty_container(object, cover(or_replace, object.span));
  }
  live_.add(object);
  note_container(object);
  return &object;
}

Action::Verb History::verb_that_placed(const Object& object) const {
  return object.position.order == position_.order ? Verb::create : Verb::redefine;
}

void History::note_container(Object& object) {
  has_containers_ |= object.kind >= Kind::database;
  if (object.kind >= Kind::warehouse && object.kind != Kind::schema) return;
  contents_[container_of(object)].push_back(&object);
  if (!has_containers_) return;
  const Name& name = object.name;
  object.database = live_.find(Kind::database, {.object = name.database}, session_.project).object;
  object.schema = live_.find(Kind::schema, {.database = name.database, .object = name.schema}, session_.project).object;
}

void History::retire(Object& object) {
  object.dropped = true;
  live_.remove(object);
}

void History::remove(Object& object, Removal::How how, Span span) {
  object.removals.push_back({how, span, session_.script, position_});
  if (object.is_table() || object.kind >= Kind::database) {
    const Days kept = Hierarchy{live_, store_.account}.retention_of(object);
    dropped_[object.name].push_back({&object, kept.days == 0 ? kept.set_at : Span{}});
  }
  retire(object);
  if (object.kind >= Kind::database) dropped_[object.name].back().contents = empty_container(object, span);
}

// Drops everything in a schema or database, and returns those objects.
std::vector<Object*> History::empty_container(const Object& container, Span span) {
  std::vector<Object*> held;
  const auto empty = [&](const std::pair<std::string, std::string>& key, std::vector<Object*>& contents) {
    for (Object* inner : std::exchange(contents, {})) {
      if (inner->dropped || !inner->defined || container_of(*inner) != key) continue;  // it may have been moved away
      inner->removals.push_back({Removal::How::dropped, span, session_.script, position_});
      retire(*inner);
      held.push_back(inner);
    }
  };
  const Name& name = container.name;
  if (container.kind == Kind::database) {
    for (auto at = contents_.lower_bound({name.object, ""}); at != contents_.end() && at->first.first == name.object;
         ++at)
      empty(at->first, at->second);
  } else if (container.kind == Kind::schema) {
    // Migrations share one connection, so dropping `db.s` also drops objects that were created as `s.t`.
    const bool implied = project::is_migration(session_.script->deployment);
    for (const std::string& database : {name.database, implied ? std::string() : name.database})
      empty({database, name.object}, contents_[{database, name.object}]);
  }
  return held;
}

void History::rename_to(Object& object, const ast::ObjectName& to) {
  if (Object* displaced = rename(object, to, session_, live_)) displaced->dropped = true;
  note_container(object);
}

}  // namespace dtplan::catalog

#include "catalog/history.h"

#include <algorithm>
#include <ranges>

#include "base/overloaded.h"
#include "catalog/alter.h"

namespace dtplan::catalog {
namespace {

std::optional<Label> why_unreadable(const ast::Create& create, const project::Script& script) {
  if (create.unreadable) return create.unreadable;
  if (create.routine) return create.routine->unreadable;
  if (create.query || create.custom || (create.kind != Kind::dynamic_table && create.kind != Kind::view)) return {};
  if (script.unrendered) return script.unrendered;
  if (create.restored) return Label{create.restored, "it is restored from a backup"};
  if (create.copy_of)
    return Label{create.copy_of->span, "it copies a table that is not a dynamic table of this project"};
  return Label{create.name.span, "its definition has no query"};
}

}  // namespace

void History::replay(const ParsedScript& script) {
  session_ = {.project = script.project,
              .script = script.source,
              .database = script.source->database,
              .schema = script.source->schema};
  for (const ast::Statement& statement : script.parsed.statements) {
    std::visit(Overloaded{
                   [&](const ast::Create& node) { create(statement, node); },
                   [&](const ast::Alter& node) { act(statement, node.kind, node.name); },
                   [&](const ast::Write& node) { act(statement, Kind::table, node.target); },
                   [](const std::shared_ptr<const ast::Command>&) {},  // src/pipelines replays these
                   [&](const ast::Drop& node) { drop(node); },
                   [&](const ast::Set& node) { session_.assign(node); },
                   [&](const ast::Use& node) {
                     const Kind kind =
                         node.kind.value_or(session_.written(node.name).schema.empty() ? Kind::database : Kind::schema);
                     use(kind, session_.qualified(node.name, kind));
                   },
               },
               statement.node);
  }
}

void History::create(const ast::Statement& statement, const ast::Create& create) {
  Object& object = storage_.emplace_back(Object{.id = storage_.size(),
                                                .kind = create.kind,
                                                .name = session_.qualified(create.name, create.kind),
                                                .span = create.name.span,
                                                .statement = statement.span,
                                                .session = session_,
                                                .written = &create,
                                                .definition = &create,
                                                .unreadable = why_unreadable(create, *session_.script)});
  object.home = object.name;
  object.suspended = create.is_clone;
  object.columns_complete = !create.properties.columns.empty() && create.kind != Kind::external_table;
  if (create.routine && create.routine->body) object.body = &*create.routine->body;
  add_properties(object, create.properties, session_);
  if (create.copy_of) {
    act(statement, create.kind, *create.copy_of);
    actions_.back().copy = &object;
    if (const Object* source = actions_.back().target.object) copy_definition(object, *source);
  }

  if (create.or_replace) empty_container(create.kind, object.name);
  if (session_.script->deployment != project::Deployment::dcm) use(create.kind, object.name);

  if (Object* existing = live_.same_as(object)) {
    const bool clashes =
        object.kind == Kind::dynamic_table && existing->kind != object.kind && !existing->is_temporary();
    if (clashes) object.clashes_with = existing;
    if (create.if_not_exists && !create.or_replace && !clashes) return;
    if (existing->kind == object.kind) existing->superseded_by = &object;
    retire(*existing);
  }
  live_.add(object);
  by_container_[{object.name.database, object.kind == Kind::schema ? object.name.object : object.name.schema}]
      .push_back(&object);
}

void History::retire(Object& object) {
  live_.remove(object);
  object.dropped = true;
  retired_.push_back(&object);
}

void History::drop(const ast::Drop& drop) {
  const Name name = session_.qualified(drop.name, drop.kind);
  if (drop.undo) {
    for (Object* object : retired_ | std::views::reverse) {
      const bool was_inside =
          (drop.kind == Kind::database && object->name.database == name.object) ||
          (drop.kind == Kind::schema && object->name.database == name.database && object->name.schema == name.object);
      if (!object->dropped || (object->name != name && !was_inside) || live_.same_as(*object)) continue;
      object->dropped = false;
      object->superseded_by = nullptr;
      live_.add(*object);
    }
    return;
  }
  empty_container(drop.kind, name);
  const bool is_one_of_several_overloads = drop.kind == Kind::function && live_.candidates(drop.kind, name).size() > 1;
  Object* object = live_.find(drop.kind, name, session_.project).object;
  if (!object || is_one_of_several_overloads) return;
  // DROP TABLE also drops a dynamic table, but DROP VIEW IF EXISTS leaves a table of that name alone.
  const bool both_tables = drop.kind == Kind::table && object->kind <= Kind::hybrid_table;
  if (object->kind == drop.kind || both_tables) retire(*object);
}

void History::empty_container(Kind kind, const Name& name) {
  if (kind != Kind::database && kind != Kind::schema) return;
  const auto first =
      kind == Kind::database ? std::pair(name.object, std::string()) : std::pair(name.database, name.object);
  for (auto entry = by_container_.lower_bound(first); entry != by_container_.end(); ++entry) {
    if (kind == Kind::database ? entry->first.first != first.first : entry->first != first) break;
    std::erase_if(entry->second, [](const Object* object) { return object->dropped; });
    for (Object* object : entry->second) {
      const bool moved_away =
          object->name.database != first.first ||
          (kind == Kind::schema && object->kind != Kind::schema && object->name.schema != first.second);
      if (!moved_away) retire(*object);
    }
  }
}

// Creating a database or a schema also makes it the current one.
void History::use(Kind kind, const Name& name) {
  if (kind == Kind::database) {
    session_.database = name.object;
    session_.schema = "PUBLIC";
  } else if (kind == Kind::schema) {
    session_.database = name.database;
    session_.schema = name.object;
  }
}

void History::act(const ast::Statement& statement, Kind kind, const ast::ObjectName& name) {
  const Match target = live_.find(kind, session_.qualified(name, kind), session_.project);
  actions_.push_back({.statement = &statement, .session = session_, .kind = kind, .name = &name, .target = target});
  const auto* alteration = std::get_if<ast::Alter>(&statement.node);
  if (alteration && target.object) alter(*target.object, *alteration, session_, live_);
}

}  // namespace dtplan::catalog

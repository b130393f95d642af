#include "pipelines/replay/history.h"

#include "base/overloaded.h"
#include "pipelines/retention.h"

namespace dtplan::pipelines {
namespace {

// Whether it reads or writes rows.
bool is_traced(const ast::Statement& statement) {
  if (const auto* create = std::get_if<ast::Create>(&statement.node))
    return create->query && (create->kind == ast::ObjectKind::table || create->kind == ast::ObjectKind::hybrid_table);
  return std::holds_alternative<ast::Write>(statement.node) || ast::command_as<ast::Dml>(statement) ||
         ast::command_as<ast::Invoke>(statement) || ast::command_as<ast::Block>(statement) ||
         ast::command_as<ast::Opaque>(statement);
}

}  // namespace

void History::replay(const catalog::ParsedScript& script, bool applied) {
  const project::Script& source = *script.source;
  site_.session = {.project = script.project, .script = &source, .database = source.database, .schema = source.schema};
  site_.role.clear();
  site_.applied = applied;
  site_.ordered = source.deployment == project::Deployment::loose || project::is_migration(source.deployment);
  for (const ast::Statement& statement : script.parsed.statements) {
    run(statement);
    if (!is_traced(statement)) continue;
    // DML comes twice: first its head alone, then all of it.
    auto& traced = world_.statements;
    if (!traced.empty() && std::holds_alternative<ast::Write>(traced.back().first->node) &&
        traced.back().first->span == statement.span) {
      traced.pop_back();
    }
    traced.emplace_back(&statement, site_);
  }
}

void History::run(const ast::Statement& statement) {
  site_.statement = statement.span;
  ++site_.order;
  std::visit(Overloaded{
                 [&](const ast::Create& node) { create(node); },
                 [&](const ast::Alter& node) { alter(node); },
                 [&](const ast::Drop& node) { drop(node); },
                 [&](const ast::Use& node) { use(node); },
                 [&](const ast::Set& node) { site_.session.assign(node); },
                 [](const ast::Write&) {},
                 [&](const std::shared_ptr<const ast::Command>& command) {
                   if (const auto* define = std::get_if<ast::Define>(&command->node)) apply(*define);
                   if (const auto* block = std::get_if<ast::Block>(&command->node)) run_block(*block);
                   if (const auto* role = std::get_if<ast::UseRole>(&command->node))
                     site_.role = site_.session.written(role->role).object;
                 },
             },
             statement.node);
  site_.statement = statement.span;
}

// What a block that branches may define is taken to exist, and what it may drop is taken to stay.
void History::run_block(const ast::Block& block) {
  if (block.kind == ast::Block::Kind::handlers) return;
  const bool was_ordered = std::exchange(site_.ordered, false);
  for (const ast::Body& body : block.bodies) {
    for (const ast::Statement& statement : body) {
      const auto* define = ast::command_as<ast::Define>(statement);
      const bool drops =
          std::holds_alternative<ast::Drop>(statement.node) || (define && define->verb == ast::Define::Verb::drop);
      if (!drops) run(statement);
    }
  }
  site_.ordered = was_ordered;
}

void History::use(const ast::Use& use) {
  if (use.kind == ast::ObjectKind::warehouse) return;
  const bool is_schema =
      use.kind ? use.kind == ast::ObjectKind::schema : !site_.session.written(use.name).schema.empty();
  const Kind kind = is_schema ? Kind::schema : Kind::database;
  enter(kind, qualified(site_.session, use.name, kind));
}

void History::enter(Kind kind, const Name& name) {
  if (kind != Kind::schema && kind != Kind::database) return;
  site_.session.database = kind == Kind::schema ? name.database : name.object;
  site_.session.schema = kind == Kind::schema ? name.object : "PUBLIC";
}

Link History::refer(const Lookup& wanted, Span span) {
  Link link = live_.find(wanted);
  if (!link.object) {
    link = {&world_.add({.kind = wanted.kind, .name = wanted.name, .span = span, .site = site_})};
    if (wanted.parameter_types) link.object->parameter_types = *wanted.parameter_types;
    live_.add(*link.object);
  }
  link.span = span;
  link.order = site_.order;
  return link;
}

// A name in a definition is looked up in that object's own schema, then in the script's.
Link History::refer(Kind kind, const ast::ObjectName& name, const catalog::Session& session) {
  const Lookup first = lookup(kind, name, session);
  const Lookup second = lookup(kind, name, site_.session);
  return refer(live_.find(first).object || !live_.find(second).object ? first : second, name.span);
}

Object& History::target(Kind kind, const ast::ObjectName& name, const ast::Define* define) {
  Lookup wanted = lookup(kind, name, site_.session);
  wanted.exact = !wanted.bare || kind <= Kind::stream;
  if (define && kind == Kind::procedure) wanted.parameter_types = &define->parameter_types;
  return *refer(wanted, name.span).object;
}

// Null when IF NOT EXISTS leaves what exists alone.
Object* History::place(Object described, Span or_replace, bool or_alter, bool guarded) {
  Object* existing = live_.same_as(described);
  if (existing && existing->defined && guarded && !or_replace) return nullptr;
  if (existing && existing->defined && or_alter && existing->kind == described.kind) {
    std::tie(existing->create, existing->define) = std::tie(described.create, described.define);
    std::tie(existing->options, existing->has_key) = std::tie(described.options, described.has_key);
    return existing;
  }
  Object& object = world_.add(std::move(described));
  if (existing) {
    if (or_replace) remove(*existing, Removal::How::replaced, cover(or_replace, object.span));
    if (or_replace) object.replaced = existing;
    existing->gone = true;
    live_.remove(*existing);
  }
  live_.add(object);
  if (object.kind >= Kind::integration && object.kind != Kind::schema) return &object;
  const auto put_in = [&](Kind kind, Name name) {
    Object* container = refer({kind, std::move(name), &site_.session}, {}).object;
    contents_[container].push_back(&object);
    return container;
  };
  const Name& name = object.name;
  if (!name.database.empty()) object.database = put_in(Kind::database, {.object = name.database});
  if (!name.schema.empty()) object.schema = put_in(Kind::schema, {.database = name.database, .object = name.schema});
  return &object;
}

void History::remove(Object& object, Removal::How how, Span span) {
  object.removals.push_back({how, span, site_});
  if (how == Removal::How::swapped) return;
  if (object.kind <= Kind::hybrid_table || object.kind >= Kind::schema) {
    const Days kept = retention_of(object, world_);
    dropped_[object.name].emplace_back(&object, kept.days == 0 ? kept.set_at : Span{});
  }
  object.gone = true;
  live_.remove(object);
  const auto contents = contents_.find(&object);
  if (contents == contents_.end()) return;
  for (Object* inner : contents->second) {
    if (inner->gone || (inner->schema != &object && inner->database != &object)) continue;
    inner->removals.push_back({Removal::How::dropped, span, site_});
    inner->gone = true;
    live_.remove(*inner);
  }
}

void History::rename(Object& object, const ast::ObjectName& to) {
  Name name = qualified(site_.session, to, object.kind);
  if (name.schema.empty()) name.schema = object.name.schema;
  if (name.database.empty()) name.database = object.name.database;
  live_.remove(object);
  if (name.schema != object.name.schema) object.schema = nullptr;
  if (name.database != object.name.database) object.database = nullptr;
  object.name = std::move(name);
  if (Object* taken = live_.same_as(object)) {
    taken->gone = true;
    live_.remove(*taken);
  }
  live_.add(object);
}

void History::note_days(Object& object, std::span<const ast::Option> options) {
  for (const ast::Option& option : options) {
    const ast::Option* kept = option.key.ends_with("_TIME_IN_DAYS") ? object.options.find(option.key) : nullptr;
    if (kept) world_.days_settings.push_back({&object, *kept, site_});
  }
}

}  // namespace dtplan::pipelines

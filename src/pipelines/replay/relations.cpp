#include "base/overloaded.h"
#include "pipelines/formats.h"
#include "pipelines/replay/history.h"
#include "sql/options.h"

namespace dtplan::pipelines {

void History::create(const ast::Create& create) {
  const auto kind = kind_of(create.kind);
  if (!kind) return;
  std::optional<Link> copied;
  if (create.copy_of) copied = refer(lookup(*kind, *create.copy_of, site_.session), create.copy_of->span);
  Object described = describe(create, *kind, site_);
  const Name name = described.name;
  Object* object =
      place(std::move(described), create.or_replace, create.or_alter, static_cast<bool>(create.if_not_exists));
  if (site_.deployment() != project::Deployment::dcm) enter(*kind, name);
  if (!object) return;
  note_days(*object, create.properties.options);
  if (copied) object->has_key |= copied->object->has_key;
  if (copied && create.is_clone) {
    object->options.inherit(copied->object->options);
    object->source = *kind == Kind::stream ? copied->object->source : copied;
    object->stream = copied->object->stream;
    if (*kind == Kind::stream) object->bound = copied->object->bound;
  }
  if (create.source && !object->source) bind_stream(*object);
  if (*kind == Kind::external_table) bind_files(*object, create.properties.options);
}

void History::bind_stream(Object& stream) {
  const ast::Create& create = *stream.create;
  const Kind kind = create.source_kind.name == "STAGE" ? Kind::stage : Kind::table;
  const Lookup in_session = lookup(kind, *create.source, site_.session);
  stream.source = live_.find(in_session).object ? refer(in_session, create.source->span)
                                                : refer(kind, *create.source, home_of(stream));
  stream.bound = {*stream.source};
  if (stream.source->object->kind != Kind::view) return;
  stream.bound.append_range(
      expand_view(*stream.source->object, [&](const Lookup& wanted, Span span) { return refer(wanted, span); }));
}

void History::bind_files(Object& object, std::span<const ast::Option> options) {
  const catalog::Session home = home_of(object);
  for (const ast::Option& option : options) {
    const ast::Location location = sql::parse_location(option.key == "LOCATION" ? option.value : "", option.span);
    if (location.kind == ast::Location::Kind::named) object.bound.push_back(refer(Kind::stage, location.name, home));
    if (const auto format = option.key == "FILE_FORMAT" ? named_format(option) : std::nullopt)
      object.bound.push_back(refer(Kind::file_format, *format, home));
  }
}

void History::alter(const ast::Alter& alter) {
  const auto kind = kind_of(alter.kind);
  if (!kind || std::holds_alternative<ast::Alter::Suspend>(alter.action)) return;
  Object& object = target(*kind, alter.name);
  std::visit(Overloaded{
                 [&](const ast::Alter::Rename& action) {
                   world_.moves.push_back({Move::Kind::rename, action.to.span, site_, &object});
                   rename(object, action.to);
                 },
                 [&](const ast::Alter::Swap& action) { swap(object, action.with); },
                 [](const ast::Alter::Suspend&) {},
                 [&](const ast::Alter::Change& change) {
                   for (const std::string& key : change.unset) object.options.unset(key);
                   for (const ast::Option& option : change.added.options) object.options.set(option, site_.session);
                   note_days(object, change.added.options);
                   object.has_key = (object.has_key && !change.drops_key) || !change.added.keys.empty();
                   object.columns_altered |=
                       !change.added.columns.empty() || !change.dropped_columns.empty() || change.renamed_column;
                   if (change.added.cluster_by) object.clustered = change.added.cluster_by;
                 },
             },
             alter.action);
}

void History::swap(Object& object, const ast::ObjectName& with) {
  Object& other = target(object.kind, with);
  if (&other == &object) return;
  world_.moves.push_back({Move::Kind::swap, site_.statement, site_, &object, &other});
  for (Object* side : {&object, &other}) {
    remove(*side, Removal::How::swapped, site_.statement);
    live_.remove(*side);
  }
  std::swap(object.name, other.name);
  std::swap(object.schema, other.schema);
  std::swap(object.database, other.database);
  live_.add(object);
  live_.add(other);
}

void History::drop(const ast::Drop& drop) {
  const auto kind = kind_of(drop.kind);
  if (!kind) return;
  if (drop.undo) return undrop(*kind, drop.name);
  Object& object = target(*kind, drop.name);
  // DROP TABLE also drops a dynamic table, but DROP VIEW IF EXISTS leaves a table of that name alone.
  if (!object.defined || object.kind == *kind || (*kind == Kind::table && object.is_table()))
    remove(object, Removal::How::dropped, site_.statement);
}

void History::undrop(Kind kind, const ast::ObjectName& name) {
  Lookup wanted = lookup(kind, name, site_.session);
  wanted.exact = true;
  Move move{.span = name.span, .site = site_, .other = live_.find(wanted).object};
  if (move.other && (!move.other->defined || move.other->temporary)) move.other = nullptr;
  auto& versions = dropped_[wanted.name];
  if (!versions.empty()) std::tie(move.object, move.no_retention) = versions.back();
  world_.moves.push_back(move);
  if (!move.object || move.other || move.no_retention) return;

  versions.pop_back();
  const std::size_t dropped_at = move.object->removals.back().site.order;
  std::vector<Object*> restored = contents_[move.object];
  restored.push_back(move.object);
  for (Object* object : restored) {
    if (!object->gone || object->removals.empty() || object->removals.back().site.order != dropped_at) continue;
    object->removals.pop_back();
    object->gone = false;
    live_.add(*object);
  }
}

}  // namespace dtplan::pipelines

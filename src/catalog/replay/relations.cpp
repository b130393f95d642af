#include "catalog/alter.h"
#include "catalog/replay/history.h"
#include "sql/options.h"

namespace dtplan::catalog {

void History::create(const ast::Create& create) {
  const Kind kind = create.kind;
  std::optional<Link> copied;
  if (create.copy_of) copied = refer(lookup(kind, *create.copy_of, session_), create.copy_of->span);
  Object* object = place(object_from(create, statement_->span, session_, position_), create.or_replace, create.or_alter,
                         static_cast<bool>(create.if_not_exists));
  if (object) {
    log(verb_that_placed(*object), kind, &create.name, {object});
    if (copied) copy(*object, *copied);
    if (create.source && !object->source) bind_stream(*object);
    if (kind == Kind::external_table) bind_files(*object, create.properties.options);
  }
  // Creating a database or a schema also makes it the current one.
  if (kind >= Kind::database && session_.script->deployment != project::Deployment::dcm)
    session_.enter(kind, session_.qualified(create.name, kind));
}

void History::copy(Object& object, const Link& source) {
  const Object& original = *source.object;
  log(Verb::copy, object.kind, &*object.written->copy_of, source).other = &object;
  if (&original == &object) return;
  if (original.defined) copy_definition(object, original);
  if (!object.written->is_clone) return;
  object.options.insert(original.options.begin(), original.options.end());  // even a stand-in has options, from ALTERs
  object.source = object.kind == Kind::stream ? original.source : source;
  object.stream = original.stream;
  if (object.kind == Kind::stream) object.bound = original.bound;
}

void History::bind_stream(Object& stream) {
  const ast::Create& create = *stream.written;
  const Kind kind = create.source_kind.name == "STAGE" ? Kind::stage : Kind::table;
  const Lookup in_session = lookup(kind, *create.source, session_);
  stream.stream = &create;
  stream.source = live_.find(in_session).object ? refer(in_session, create.source->span)
                                                : refer(kind, *create.source, home_of(stream));
  stream.bound = {*stream.source};
  if (stream.source->object->kind != Kind::view) return;
  stream.bound.append_range(
      expand_view(*stream.source->object, [&](const Lookup& wanted, Span span) { return refer(wanted, span); }));
}

void History::bind_files(Object& object, std::span<const ast::Option> options) {
  const Session home = home_of(object);
  for (const ast::Option& option : options) {
    const ast::Location location = sql::parse_location(option.key == "LOCATION" ? option.value : "", option.span);
    if (location.kind == ast::Location::Kind::named) object.bound.push_back(refer(Kind::stage, location.name, home));
    if (const auto format = option.key == "FILE_FORMAT" ? sql::named_format(option) : std::nullopt)
      object.bound.push_back(refer(Kind::file_format, *format, home));
  }
}

void History::apply(const ast::Alter& statement) {
  const Link link = target(statement.kind, statement.name);
  Object& object = *link.object;
  if (const auto* renaming = std::get_if<ast::Alter::Rename>(&statement.action)) {
    log(Verb::rename, statement.kind, &statement.name, link);
    rename_to(object, renaming->to);
  } else if (const auto* swapping = std::get_if<ast::Alter::Swap>(&statement.action)) {
    Object& other = *target(object.kind, swapping->with).object;
    if (&other == &object) return;
    log(Verb::swap, statement.kind, &statement.name, link).other = &other;
    swap(object, other);
  } else {
    log(Verb::alter, statement.kind, &statement.name, link);
    alter(object, statement, session_);
  }
}

void History::swap(Object& object, Object& other) {
  swap_names(object, other, live_);
  for (Object* side : {&object, &other}) {
    side->removals.push_back({Removal::How::swapped, statement_->span, session_.script, position_});
    note_container(*side);
  }
}

void History::drop(const ast::Drop& drop) {
  if (drop.undo) return undrop(drop.kind, drop.name);
  const Link link = target(drop.kind, drop.name, nullptr, drop.parameter_types ? &*drop.parameter_types : nullptr);
  Object& object = *link.object;
  // DROP TABLE also drops a dynamic table, but DROP VIEW IF EXISTS leaves a table of that name alone.
  const bool fits = !object.defined || object.kind == drop.kind || (drop.kind == Kind::table && object.is_table());
  if (!fits) return;
  log(Verb::drop, drop.kind, &drop.name, link);
  remove(object, Removal::How::dropped, statement_->span);
}

void History::undrop(Kind kind, const ast::ObjectName& name) {
  Lookup wanted = lookup(kind, name, session_);
  wanted.exact = true;
  Object* holder = live_.find(wanted).object;
  if (holder && (!holder->defined || holder->is_temporary())) holder = nullptr;
  std::vector<Dropped>& versions = dropped_[wanted.name];
  Action& action = log(Verb::undrop, kind, &name, {versions.empty() ? nullptr : versions.back().object});
  action.other = holder;
  if (versions.empty()) return;
  action.no_retention = versions.back().no_retention;
  if (holder || action.no_retention) return;

  std::vector<Object*> restored = std::move(versions.back().contents);
  restored.insert(restored.begin(), versions.back().object);
  versions.pop_back();
  for (Object* object : restored) {
    if (!object->dropped) continue;
    object->removals.pop_back();
    object->dropped = false;
    object->superseded_by = nullptr;
    live_.add(*object);
    note_container(*object);
  }
}

void History::write(const ast::Dml& dml) {
  for (const ast::ObjectName& name : dml.targets) {
    const Match found = live_.find(Kind::table, session_.qualified(name, Kind::table), session_.project);
    log(Verb::write, Kind::table, &name, {found.object, name.span, found.confidence});
  }
}

}  // namespace dtplan::catalog

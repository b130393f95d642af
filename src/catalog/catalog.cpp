#include "catalog/catalog.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "catalog/replay/history.h"
#include "catalog/replay/merge.h"
#include "sql/options.h"

namespace dtplan::catalog {

Catalog::Catalog(std::span<const ParsedScript> scripts, std::span<const ParsedScript> more) {
  replay(scripts, more);
  index_.reserve(store_.objects.size());
  merge_histories(store_, index_);
  list_objects();
  link_tasks();
}

void Catalog::replay(std::span<const ParsedScript> scripts, std::span<const ParsedScript> more) {
  std::map<std::size_t, const project::Script*> newest;
  for (const ParsedScript& script : scripts) {
    if (script.source->deployment == project::Deployment::versioned) newest[script.project] = script.source;
  }
  std::map<std::size_t, History> migrations;
  std::uint32_t histories = 0;
  store_.actions.reserve(scripts.size());  // most scripts log at least one action
  for (const ParsedScript& script : std::array{scripts, more} | std::views::join) {
    const project::Deployment deployment = script.source->deployment;
    const bool applied = deployment == project::Deployment::versioned &&
                         script.source->applied.value_or(newest[script.project] != script.source);
    if (project::is_migration(deployment)) {
      migrations.try_emplace(script.project, store_, ++histories).first->second.replay(script, applied);
    } else {
      History(store_, ++histories).replay(script, applied);
    }
  }
}

void Catalog::list_objects() {
  for (Object& object : store_.objects) {
    if (!object.defined) continue;
    // Leave out an object that a migration dropped or replaced. Keep it if its replacement is in a branch of the same
    // script, since either definition may be the one that runs.
    const Object* successor = object.superseded_by;
    const bool is_alternative = successor && successor->session.script == object.session.script &&
                                !object.is_overwritten() && !successor->dropped;
    if (object.dropped && project::is_migration(object.deployment()) && !is_alternative) continue;
    kept_.push_back(&object);
    if (object.has_query() && !successor) queries_by_bare_name_[object.name.object].push_back(&object);
    if (object.counts() && object.kind == Kind::task) tasks_.push_back(&object);
    if (object.counts() && object.kind == Kind::stream) streams_.push_back(&object);
  }
  for (auto* list : {&tasks_, &streams_}) {
    std::ranges::stable_sort(*list, [](const Object* a, const Object* b) {
      return std::tie(a->session.project, a->name) < std::tie(b->session.project, b->name);
    });
  }
}

Catalog::Reference Catalog::resolve(Kind kind, const ast::ObjectName& name, const Object& reader) const {
  const Session& session = reader.session;
  const Name written = session.written(name);
  Reference at_home{.name = written};
  if (written.schema.empty()) at_home.name.schema = reader.home.schema;
  if (written.database.empty()) at_home.name.database = reader.home.database;
  at_home.match = index_.find(kind, at_home.name, session.project, &reader);
  const bool is_itself = at_home.name == reader.name;
  if (at_home.match.object && !is_itself) return at_home;

  Reference in_session{.name = session.qualified(written)};
  if (in_session.name == at_home.name || in_session.name.schema.empty()) return at_home;
  in_session.match = index_.find(kind, in_session.name, session.project, &reader);
  return in_session.match.object || is_itself ? in_session : at_home;
}

const Object* Catalog::namesake(const Name& name, const Object& reader) const {
  const auto found = queries_by_bare_name_.find(name.object);
  if (found == queries_by_bare_name_.end()) return nullptr;
  const auto could_be_meant = [&](const Object* other) {
    return other != &reader && other->session.project == reader.session.project &&
           (name.schema.empty() || other->name.schema.empty());
  };
  const auto first = std::ranges::find_if(found->second, could_be_meant);
  return first == found->second.end() ? nullptr : *first;
}

const ast::Option* Catalog::inherited_option(const Object& object, std::string_view key) const {
  return hierarchy().option(object, key);
}

std::optional<int> Catalog::retention_days(const Object& object) const {
  const ast::Option* option = inherited_option(object, "DATA_RETENTION_TIME_IN_DAYS");
  const auto days = option ? sql::number_in(*option) : std::nullopt;
  return days && std::in_range<int>(*days) ? std::optional(static_cast<int>(*days)) : std::nullopt;
}

Link Catalog::find_or_assume(const Lookup& wanted, Span span) {
  if (const Match found = index_.find(wanted); found.object) return {found.object, span, found.confidence};
  Object stand_in{.kind = wanted.kind, .name = wanted.name, .span = span, .session = *wanted.session};
  Object* known = index_.same_as(stand_in);
  if (!known) index_.add(*(known = &store_.add(std::move(stand_in))));
  return {known, span};
}

Object& Catalog::add_local(Object object) {
  object.local = true;
  return store_.add(std::move(object));
}

}  // namespace dtplan::catalog

#include "pipelines/index.h"

#include <algorithm>
#include <ranges>

#include "base/placeholder.h"

namespace dtplan::pipelines {
namespace {

constexpr std::size_t most_namesakes = 8;

std::string key_of(Kind kind, const std::string& schema, const std::string& object) {
  return static_cast<char>(kind <= Kind::stream ? Kind::table : kind) + schema + '\0' + object;
}

bool is_vague(const std::string& database) { return database.empty() || has_placeholder(database); }

std::string key_in(const std::string& key, const std::string& database) {
  return key + '\0' + (is_vague(database) ? "" : database);
}

std::span<Object* const> listed_under(const ListsByName<Object*>& lists, const std::string& key) {
  const auto found = lists.find(key);
  return found == lists.end() ? std::span<Object* const>() : found->second;
}

bool takes(const Object& procedure, const Lookup& wanted) {
  if (wanted.parameter_types) return procedure.parameter_types == *wanted.parameter_types;
  return !wanted.arguments || (procedure.define && *wanted.arguments <= procedure.parameter_types.size() &&
                               *wanted.arguments >= procedure.define->required_parameters);
}

bool may_share_schema(const Object& candidate, const Lookup& wanted) {
  if (!candidate.defined || candidate.site.session.project != wanted.session->project) return false;
  if (wanted.name.schema == "PUBLIC" || candidate.name.schema == "PUBLIC") return true;
  return !wanted.exact && (wanted.bare || candidate.site.session.script != wanted.session->script);
}

}  // namespace

Lookup lookup(Kind kind, const ast::ObjectName& name, const catalog::Session& session) {
  return {kind, qualified(session, name, kind), &session, name.parts.size() == 1};
}

void Index::reserve(std::size_t objects) {
  for (auto* lists : {&by_name_, &by_database_, &by_bare_name_}) lists->reserve(objects);
}

void Index::add(Object& object) {
  const std::string key = key_of(object.kind, object.name.schema, object.name.object);
  by_name_[key].push_back(&object);
  by_database_[key_in(key, object.name.database)].push_back(&object);
  if (object.name.schema.empty()) return;
  auto& bare = by_bare_name_[key_of(object.kind, "", object.name.object)];
  if (bare.size() < most_namesakes) bare.push_back(&object);
}

void Index::remove(const Object& object) {
  const std::string key = key_of(object.kind, object.name.schema, object.name.object);
  erase(by_name_[key], &object);
  erase(by_database_[key_in(key, object.name.database)], &object);
  erase(by_bare_name_[key_of(object.kind, "", object.name.object)], &object);
}

std::array<std::span<Object* const>, 2> Index::namesakes(const std::string& key, const std::string& database) const {
  if (is_vague(database)) return {listed_under(by_name_, key), {}};
  return {listed_under(by_database_, key_in(key, database)), listed_under(by_database_, key_in(key, ""))};
}

Object* Index::same_as(const Object& object) const {
  const auto lists = namesakes(key_of(object.kind, object.name.schema, object.name.object), object.name.database);
  for (Object* other : lists | std::views::join) {
    if (other->site.session.project != object.site.session.project || other->temporary != object.temporary ||
        other->parameter_types != object.parameter_types) {
      continue;
    }
    // Migrations share one connection, so one that names no database means the others' database.
    const bool implied = project::is_migration(object.site.deployment()) &&
                         (object.name.database.empty() || other->name.database.empty());
    if (implied || other->name.database == object.name.database) return other;
  }
  return nullptr;
}

Link Index::choose(const Lookup& wanted, const std::string& key, bool same_schema) const {
  const auto lists = same_schema || !wanted.name.schema.empty()
                         ? namesakes(key, wanted.name.database)
                         : std::array{listed_under(by_bare_name_, key), std::span<Object* const>()};
  using Rank = std::tuple<bool, bool, bool, bool, bool>;  // lower is better
  std::optional<Rank> best;
  Link chosen;
  for (Object* candidate : lists | std::views::join) {
    const Name& name = candidate->name;
    const bool own = candidate->site.session.project == wanted.session->project;
    const bool equal = name.database == wanted.name.database && (own || !is_vague(name.database));
    // Another project's names that are not in full mean something else.
    const bool could_match = (is_vague(name.database) || is_vague(wanted.name.database)) &&
                             (own || (!name.schema.empty() && candidate->defined));
    if (!(equal || could_match) || !takes(*candidate, wanted)) continue;
    if (!same_schema && !may_share_schema(*candidate, wanted)) continue;
    const Rank rank{!candidate->defined, !equal, !own, candidate->temporary != temporary_first_, candidate->gone};
    if (best && rank == *best) chosen = {};
    if (best && rank >= *best) continue;
    best = rank;
    chosen = {.object = candidate, .match = equal && same_schema ? Confidence::certain : Confidence::likely};
  }
  return chosen;
}

Link Index::find(const Lookup& wanted) const {
  const Link found = choose(wanted, key_of(wanted.kind, wanted.name.schema, wanted.name.object), true);
  if (found.object || wanted.kind >= Kind::integration) return found;
  return choose(wanted, key_of(wanted.kind, "", wanted.name.object), false);
}

}  // namespace dtplan::pipelines

#include "pipelines/index.h"

#include <algorithm>

#include "base/placeholder.h"

namespace dtplan::pipelines {
namespace {

constexpr std::size_t most_namesakes = 8;

std::string key_of(Kind kind, const std::string& schema, const std::string& object) {
  return static_cast<char>(kind <= Kind::stream ? Kind::table : kind) + schema + '\0' + object;
}

bool is_vague(const std::string& database) { return database.empty() || has_placeholder(database); }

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

void Index::add(Object& object) {
  by_name_[key_of(object.kind, object.name.schema, object.name.object)].push_back(&object);
  if (object.name.schema.empty()) return;
  auto& namesakes = by_bare_name_[key_of(object.kind, "", object.name.object)];
  if (namesakes.size() < most_namesakes) namesakes.push_back(&object);
}

void Index::remove(const Object& object) {
  std::erase(by_name_[key_of(object.kind, object.name.schema, object.name.object)], &object);
  std::erase(by_bare_name_[key_of(object.kind, "", object.name.object)], &object);
}

Object* Index::same_as(const Object& object) const {
  const auto found = by_name_.find(key_of(object.kind, object.name.schema, object.name.object));
  if (found == by_name_.end()) return nullptr;
  for (Object* other : found->second) {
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
  const auto& objects = same_schema || !wanted.name.schema.empty() ? by_name_ : by_bare_name_;
  const auto found = objects.find(key);
  if (found == objects.end()) return {};
  using Rank = std::tuple<bool, bool, bool, bool, bool>;  // lower is better
  std::optional<Rank> best;
  Link chosen;
  for (Object* candidate : found->second) {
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

#include "catalog/index.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/placeholder.h"

namespace dtplan::catalog {
namespace {

std::string key(Kind kind, const Name& name) {
  const auto space = static_cast<char>(kind <= Kind::stream ? Kind::table : kind);
  return space + name.schema + '\0' + name.object;
}

bool is_vague(const std::string& database) { return database.empty() || has_placeholder(database); }

// Namesakes are kept in this order, since there may be one in each of thousands of databases. Vague ones come first.
std::string_view group_of(const std::string& database) { return is_vague(database) ? std::string_view() : database; }
std::string_view group(const Object* object) { return group_of(object->name.database); }

// Those that `database` could mean.
std::array<std::span<Object* const>, 2> within(std::span<Object* const> namesakes, const std::string& database) {
  if (is_vague(database)) return {namesakes, {}};
  return {std::ranges::equal_range(namesakes, group_of(database), {}, group),
          std::ranges::equal_range(namesakes, std::string_view(), {}, group)};
}

}  // namespace

void Index::add(Object& object) {
  auto& namesakes = by_name_[key(object.kind, object.name)];
  namesakes.insert(std::ranges::upper_bound(namesakes, group(&object), {}, group), &object);
}

void Index::remove(const Object& object) { erase(by_name_[key(object.kind, object.name)], &object); }

std::span<Object* const> Index::candidates(Kind kind, const Name& name) const {
  const auto found = by_name_.find(key(kind, name));
  return found == by_name_.end() ? std::span<Object* const>() : found->second;
}

Object* Index::same_as(const Object& object) const {
  Object* first = nullptr;
  for (Object* other : within(candidates(object.kind, object.name), object.name.database) | std::views::join) {
    if (other->session.project != object.session.project) continue;
    const auto& mine = object.written->routine;
    const auto& theirs = other->written->routine;
    if (object.kind == Kind::function && mine && theirs && mine->parameter_types != theirs->parameter_types) continue;
    // Migrations share one connection, so one that names no database means the others' database.
    const bool implied = project::is_migration(object.session.script->deployment) &&
                         (object.name.database.empty() || other->name.database.empty());
    if ((implied || other->name.database == object.name.database) && (!first || other->id < first->id)) first = other;
  }
  return first;
}

Match Index::find(Kind kind, const Name& name, std::size_t project, const Object* reader) const {
  enum Rank { own_exact, other_exact, own_vague, other_vague, none };
  Rank best = none;
  Object* chosen = nullptr;
  bool tied = false;
  for (Object* candidate : within(candidates(kind, name), name.database) | std::views::join) {
    const bool own = candidate->session.project == project;
    const bool equal = candidate->name.database == name.database;
    Rank rank = none;
    if (equal && (own || !is_vague(name.database))) {
      rank = own ? own_exact : other_exact;
    } else if (candidate != reader && (is_vague(name.database) || is_vague(candidate->name.database))) {
      // With no schema, only a bare name would match, and another project's bare names mean something else.
      if (own || !name.schema.empty() || kind >= Kind::warehouse) rank = own ? own_vague : other_vague;
    }
    if (rank < best) {
      best = rank;
      chosen = candidate;
      tied = false;
    } else if (rank == best && chosen) {
      tied |= candidate->name != chosen->name || candidate->session.project != chosen->session.project;
    }
  }
  if (tied) return {};
  return {chosen, best <= other_exact ? Confidence::certain : Confidence::likely};
}

std::vector<Object*> Index::objects() const {
  std::vector<Object*> all;
  for (const auto& [name, objects] : by_name_) all.append_range(objects);
  std::ranges::sort(all, {}, &Object::id);
  return all;
}

}  // namespace dtplan::catalog

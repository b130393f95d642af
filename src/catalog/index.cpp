#include "catalog/index.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_set>

#include "base/placeholder.h"
#include "sql/ast/walk.h"

namespace dtplan::catalog {
namespace {

constexpr std::size_t most_namesakes = 8;

using Namesakes = std::array<std::span<Object* const>, 2>;

std::string key_of(Kind kind, const std::string& schema, const std::string& object) {
  return static_cast<char>(kind <= Kind::stream ? Kind::table : kind) + schema + '\0' + object;
}

std::string key_of(Kind kind, const Name& name) { return key_of(kind, name.schema, name.object); }

std::span<Object* const> listed_under(const ListsByName<Object*>& lists, const std::string& key) {
  const auto found = lists.empty() ? lists.end() : lists.find(key);
  return found == lists.end() ? std::span<Object* const>() : found->second;
}

bool is_vague(const std::string& database) { return database.empty() || has_placeholder(database); }

// Objects of one name are sorted by this key for binary search, since thousands of databases may each have one. Objects
// whose database is unknown come first.
std::string_view group_of(const std::string& database) { return is_vague(database) ? std::string_view() : database; }
std::string_view group(const Object* object) { return group_of(object->name.database); }

// The objects that are in `database`, or could be.
Namesakes within(std::span<Object* const> namesakes, const std::string& database) {
  if (is_vague(database)) return {namesakes, {}};
  return {std::ranges::equal_range(namesakes, group_of(database), {}, group),
          std::ranges::equal_range(namesakes, std::string_view(), {}, group)};
}

bool takes(const Object& procedure, const Lookup& wanted) {
  if (wanted.parameter_types) return procedure.parameter_types == *wanted.parameter_types;
  return !wanted.arguments || (procedure.define && *wanted.arguments <= procedure.parameter_types.size() &&
                               *wanted.arguments >= procedure.define->required_parameters);
}

bool may_share_schema(const Object& candidate, const Lookup& wanted) {
  if (candidate.session.project != wanted.session->project) return false;
  if (wanted.name.schema == "PUBLIC" || candidate.name.schema == "PUBLIC") return true;
  return !wanted.exact && (wanted.bare || candidate.session.script != wanted.session->script);
}

bool are_overloads(const Object& one, const Object& other) {
  // A function's parameters are not known if it is a stand-in, or was not understood.
  const auto is_known = [](const Object& object) {
    return object.kind != Kind::function || (object.written && object.written->routine);
  };
  return is_known(one) && is_known(other) && one.parameter_types != other.parameter_types;
}

// Picks the object that a name most likely means, among those that have the name.
struct Chooser {
  const Name& name;
  std::size_t project = 0;
  bool temporary_first = false;
  const Object* reader = nullptr;

  // Returns null if no candidate fits, and a Match with no object if the best ones tie.
  template <typename Fits>
  std::optional<Match> among(const Namesakes& namesakes, Fits fits) const {
    using Rank = std::tuple<bool, bool, int, bool>;  // lower is better
    std::optional<Rank> best;
    Match chosen;
    for (Object* candidate : namesakes | std::views::join) {
      const bool own = candidate->session.project == project;
      const bool equal = candidate->name.database == name.database && (own || !is_vague(name.database));
      if (!(equal || could_mean(*candidate, own)) || !fits(*candidate)) continue;
      const Rank rank{!equal, !own, precedence(*candidate), candidate->dropped};
      if (best && rank == *best && !is_one_function(chosen.object, *candidate)) chosen = {};
      if (best && rank >= *best) continue;
      best = rank;
      chosen = {candidate, equal ? Confidence::certain : Confidence::likely};
    }
    return best ? std::optional(chosen) : std::nullopt;
  }

  // An object of another project can match only if its schema is known.
  bool could_mean(const Object& candidate, bool own) const {
    return &candidate != reader && (is_vague(name.database) || is_vague(candidate.name.database)) &&
           (own || (candidate.defined && (!candidate.name.schema.empty() || candidate.kind >= Kind::warehouse)));
  }

  // A temporary table hides a permanent one from the rest of its own script, and from nothing else.
  int precedence(const Object& candidate) const {
    if (!candidate.is_temporary()) return 1;
    const bool hides = temporary_first || (reader && candidate.id < reader->id && !candidate.dropped &&
                                           candidate.session.script == reader->session.script);
    return hides ? 0 : 2;
  }

  // Overloads of one function are not a tie, because the caller chooses among them later.
  static bool is_one_function(const Object* chosen, const Object& candidate) {
    return chosen && chosen->kind == Kind::function && chosen->name == candidate.name &&
           chosen->session.project == candidate.session.project;
  }
};

}  // namespace

Lookup lookup(Kind kind, const ast::ObjectName& name, const Session& session) {
  return {kind, session.qualified(name, kind), &session, name.parts.size() == 1};
}

void Index::reserve(std::size_t objects) {
  definitions_.reserve(objects);
  by_bare_name_.reserve(objects);
}

void Index::add(Object& object) {
  auto& namesakes = (object.defined ? definitions_ : stand_ins_)[key_of(object.kind, object.name)];
  namesakes.insert(std::ranges::upper_bound(namesakes, group(&object), {}, group), &object);
  if (!object.defined || object.name.schema.empty()) return;
  auto& bare = by_bare_name_[key_of(object.kind, "", object.name.object)];
  if (bare.size() < most_namesakes) bare.push_back(&object);
}

void Index::remove(const Object& object) {
  erase((object.defined ? definitions_ : stand_ins_)[key_of(object.kind, object.name)], &object);
  erase(by_bare_name_[key_of(object.kind, "", object.name.object)], &object);
}

std::span<Object* const> Index::candidates(Kind kind, const Name& name) const {
  return listed_under(definitions_, key_of(kind, name));
}

std::span<Object* const> Index::in_any_schema(Kind kind, const std::string& object) const {
  return listed_under(by_bare_name_, key_of(kind, "", object));
}

Object* Index::same_as(const Object& object) const {
  const std::string key = key_of(object.kind, object.name);
  Object* first = nullptr;
  for (const auto* lists : {&definitions_, &stand_ins_}) {
    for (Object* other : within(listed_under(*lists, key), object.name.database) | std::views::join) {
      if (other->session.project != object.session.project || other->is_temporary() != object.is_temporary() ||
          are_overloads(object, *other)) {
        continue;
      }
      // Migrations share one connection, so `s.t` in one migration is taken to be `db.s.t` in another.
      const bool implied =
          project::is_migration(object.deployment()) && (object.name.database.empty() || other->name.database.empty());
      if ((implied || other->name.database == object.name.database) && (!first || other->id < first->id)) first = other;
    }
    if (first) break;
  }
  return first;
}

Match Index::find(Kind kind, const Name& name, std::size_t project, const Object* reader) const {
  return Chooser{name, project, temporary_first_, reader}
      .among(within(candidates(kind, name), name.database), [](const Object&) { return true; })
      .value_or(Match{});
}

Match Index::find(const Lookup& wanted) const {
  const Name& name = wanted.name;
  const Chooser chooser{name, wanted.session->project, temporary_first_};
  const auto fits = [&](const Object& candidate) { return takes(candidate, wanted); };
  const std::string key = key_of(wanted.kind, name);
  std::optional<Match> found = chooser.among(within(listed_under(definitions_, key), name.database), fits);
  if (!found) found = chooser.among(within(listed_under(stand_ins_, key), name.database), fits);
  if ((found && found->object) || wanted.kind >= Kind::warehouse) return found.value_or(Match{});

  const Namesakes elsewhere = name.schema.empty()
                                  ? Namesakes{in_any_schema(wanted.kind, name.object), {}}
                                  : within(candidates(wanted.kind, {.object = name.object}), name.database);
  found = chooser.among(
      elsewhere, [&](const Object& candidate) { return fits(candidate) && may_share_schema(candidate, wanted); });
  return found && found->object ? Match{found->object, Confidence::likely} : Match{};
}

std::vector<Link> expand_view(const Object& view, const std::function<Link(const Lookup&, Span)>& find) {
  std::vector<Link> found;
  std::unordered_set<const Object*> seen = {&view};
  const auto read = [&](const Object& reader, Confidence match) {
    if (!reader.written || !reader.written->query) return;
    const Session home = home_of(reader);
    ast::Walk walk;
    walk.on_table = [&](const ast::TableReference&, const ast::ObjectName& name) {
      Link link = find(lookup(Kind::table, name, home), name.span);
      link.match = std::max(link.match, match);
      if (seen.insert(link.object).second) found.push_back(link);
    };
    walk.over(*reader.written->query);
  };
  read(view, Confidence::certain);
  for (std::size_t i = 0; i < found.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    if (found[i].object->kind == Kind::view) read(*found[i].object, found[i].match);
  }
  return found;
}

}  // namespace dtplan::catalog

#include "catalog/hierarchy.h"

#include <algorithm>
#include <array>

#include "sql/options.h"

namespace dtplan::catalog {
namespace {

constexpr long long most_days = 90;

// The object, its schema, its database and the account. All but the first may be null.
std::array<const Object*, 4> holders_of(const Object& object, const Hierarchy& hierarchy) {
  return {&object, hierarchy.schema_of(object), hierarchy.database_of(object), hierarchy.account};
}

}  // namespace

const Object* Hierarchy::schema_of(const Object& object) const {
  if (object.schema || object.name.schema.empty()) return object.schema;
  return index.find({Kind::schema, {.database = object.name.database, .object = object.name.schema}, &object.session})
      .object;
}

const Object* Hierarchy::database_of(const Object& object) const {
  if (object.database || object.name.database.empty()) return object.database;
  return index.find({Kind::database, {.object = object.name.database}, &object.session}).object;
}

const ast::Option* Hierarchy::option(const Object& object, std::string_view key) const {
  for (const Object* holder : holders_of(object, *this)) {
    if (const ast::Option* stated = holder ? holder->option(key) : nullptr) return stated;
  }
  return nullptr;
}

Days Hierarchy::days(const Object& object, std::string_view key, int fallback) const {
  const ast::Option* stated = option(object, key);
  if (!stated) return {fallback};
  const auto number = sql::number_in(*stated);
  if (!number) return {.days = fallback, .known = false};
  return {static_cast<int>(std::clamp(*number, 0LL, most_days)), stated->span};
}

bool Hierarchy::is_transient(const Object& object) const {
  return std::ranges::any_of(holders_of(object, *this),
                             [](const Object* holder) { return holder && holder->modifier("TRANSIENT"); });
}

Days Hierarchy::retention_of(const Object& object) const {
  Days kept = days(object, "DATA_RETENTION_TIME_IN_DAYS", 1);
  const ast::Option* minimum = account ? account->option("MIN_DATA_RETENTION_TIME_IN_DAYS") : nullptr;
  const auto least = minimum ? sql::number_in(*minimum) : std::nullopt;
  if (least && *least > kept.days) kept = {static_cast<int>(std::min(*least, most_days)), minimum->span};
  if (!object.is_temporary() && !is_transient(object)) return kept;
  return {std::min(kept.days, 1), kept.set_at ? kept.set_at : object.span};
}

}  // namespace dtplan::catalog

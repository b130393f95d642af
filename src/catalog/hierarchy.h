#pragma once

#include "catalog/index.h"

namespace dtplan::catalog {

struct Days {
  int days = 0;
  Span set_at;        // empty if Snowflake's default is assumed; the account may have another
  bool known = true;  // false when the value is not a number, as with a placeholder

  Confidence confidence() const { return set_at ? Confidence::certain : Confidence::likely; }
};

// What an object inherits from its schema, its database and the account, as far as an index knows those.
struct Hierarchy {
  const Index& index;
  const Object* account = nullptr;

  const Object* schema_of(const Object& object) const;
  const Object* database_of(const Object& object) const;

  // These use the first value found on the object, its schema, its database or the account.
  const ast::Option* option(const Object& object, std::string_view key) const;
  Days days(const Object& object, std::string_view key, int fallback) const;
  bool is_transient(const Object& object) const;

  // Applies the account's minimum, and the one-day limit on transient and temporary tables.
  Days retention_of(const Object& object) const;
};

}  // namespace dtplan::catalog

#pragma once

#include "pipelines/world.h"

namespace dtplan::pipelines {

struct Days {
  int days = 0;
  Span set_at;        // none for Snowflake's default, which the account may have changed
  bool known = true;  // false when a placeholder gives it

  Confidence confidence() const { return set_at ? Confidence::certain : Confidence::likely; }
};

// Itself, or by its schema or database.
bool is_transient(const Object& object, const World& world);

// The nearest explicit value: the object's own, its schema's, its database's or the account's.
Days retention_of(const Object& object, const World& world);
int fail_safe_days(const Object& table, const World& world);

// For how long a stream may go unconsumed.
struct Window {
  Days days;
  const Object* table = nullptr;  // whose settings decide it
  bool extended = true;           // false on a secure view or a shared table
};

Window window_of(const Object& stream, const World& world);

// The definition that says what kind of table it is: its own, or that of a body that creates it.
const Object& definition_of(const Object& table, const World& world);

}  // namespace dtplan::pipelines

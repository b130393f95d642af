#pragma once

#include "pipelines/dataflow.h"

namespace dtplan::pipelines {

int fail_safe_days(const Object& table, const Dataflow& dataflow);

// How long a stream can go unconsumed before it becomes stale.
struct Window {
  Days days;
  const Object* table = nullptr;  // whose settings decide it
  bool extended = true;           // false if Snowflake does not extend retention (secure view, shared table)
};

Window window_of(const Object& stream, const Dataflow& dataflow);

// The table as a body creates it, if Dataflow::made_for has such a definition. Otherwise the table itself.
const Object& definition_of(const Object& table, const Dataflow& dataflow);

}  // namespace dtplan::pipelines

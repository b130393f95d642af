#pragma once

#include "pipelines/world.h"

namespace dtplan::pipelines {

// Whether a stream begins at the moment of its creation, and so misses what came before.
bool starts_from_now(const Object& stream);

// Whether nothing that it is tied to was replaced before `moment`.
bool was_working(const Object& stream, const Site& moment);

// Whether it delivers updates and deletes as well as inserts.
bool is_standard_stream(const Object& stream);

}  // namespace dtplan::pipelines

#pragma once

#include <string>
#include "change/fix/draft.h"

namespace dtplan::change {

// A versioned migration must not be edited, so this sets the `sql` of each fix for one to a complete new migration, or
// to a comment that says why none is offered. `analysis` is the project before any fix.
void write_migrations(std::span<Fix> fixes, const analysis::Analysis& analysis);

}  // namespace dtplan::change

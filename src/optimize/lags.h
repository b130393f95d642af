#pragma once

#include <span>

#include "optimize/candidates.h"

namespace dtplan::optimize {

// Whether the table is scheduled by its own TARGET_LAG.
bool sets_its_lag(const Current& current, std::size_t table);

// The shortest effective lag among a table's consumers; infinite if none has one.
double consumers_lag(const Current& current, std::size_t table);

// Edits that give each table the longest period that its needed_lag and its consumers' lags allow. With `together`,
// each table is held to its consumers' new lags instead of their present ones.
Edits allowed_relaxations(const Current& current, bool together);

// Edits that give `tables` a period of at least `period`. They also raise the lags of downstream tables, since
// Snowflake rejects a lag that is shorter than an upstream table's.
Edits relax_to_period(const Current& current, std::span<const std::size_t> tables, double period);

}  // namespace dtplan::optimize

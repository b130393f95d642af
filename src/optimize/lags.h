#pragma once

#include <span>

#include "optimize/candidates.h"

namespace dtplan::optimize {

// Whether the table is scheduled by its own TARGET_LAG.
bool sets_its_lag(const Current& current, std::size_t table);

// The shortest effective lag among a table's consumers; infinite if none has one.
double consumers_lag(const Current& current, std::size_t table);

// Each table's longest useful lag within needed_lag and its consumers' lags. With `together`, those are relaxed too.
Edits allowed_relaxations(const Current& current, bool together);

// The lags that give `tables` a period of at least `period`, with those of the consumers that must follow.
Edits relax_to_period(const Current& current, std::span<const std::size_t> tables, double period);

}  // namespace dtplan::optimize

#pragma once

#include <span>

#include "catalog/index.h"
#include "knowledge/types.h"
#include "resolve/expression.h"

// Which of the project's functions of one name a call means. Both steps update `defined` and `is_overloaded`.
namespace dtplan::resolve {

bool is_aggregate_function(const catalog::Object& function);

// If several take that many arguments, it prefers a volatile one, since that has more restrictions.
void choose_overload_by_count(const catalog::Index& index, Call& call);

// Chooses only a function that takes just these types. Snowflake does not say which one it converts arguments for.
void choose_overload_by_types(const catalog::Index& index, Call& call, std::span<const knowledge::Type> arguments);

}  // namespace dtplan::resolve

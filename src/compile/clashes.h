#pragma once

#include "knowledge/types.h"
#include "sql/ast/expression.h"

// The pairs of types that Snowflake refuses when it compiles. Any other pair compiles, or is not known to fail.
namespace dtplan::compile {

bool clash_when_compared(const knowledge::Type& a, const knowledge::Type& b);

// For the possible results of one CASE, COALESCE or the like.
bool clash_when_mixed(const knowledge::Type& a, const knowledge::Type& b);

// For the same column in two branches of a set operation such as UNION. The order of the branches matters.
bool clash_when_united(const knowledge::Type& earlier, const knowledge::Type& later);

bool clash_in_arithmetic(ast::Operation::Arithmetic operation, const knowledge::Type& left,
                         const knowledge::Type& right);

}  // namespace dtplan::compile

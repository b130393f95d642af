#pragma once

#include <functional>

#include "sql/ast/expression.h"

namespace dtplan::pipelines {

// Whether the expression names a column for which `wanted` is true, at any depth.
bool any_column(const ast::Expression& expression, const std::function<bool(const ast::Column&)>& wanted);

}  // namespace dtplan::pipelines

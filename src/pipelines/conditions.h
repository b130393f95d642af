#pragma once

#include <functional>
#include <optional>
#include <span>
#include "sql/ast/expression.h"

namespace dtplan::pipelines {

// The conditions that AND joins; none when there is no condition.
std::span<const ast::Expression> conjuncts(const std::unique_ptr<ast::Expression>& condition);

// Whether the expression names such a column, at any depth.
bool any_column(const ast::Expression& expression, const std::function<bool(const ast::Column&)>& wanted);

}  // namespace dtplan::pipelines

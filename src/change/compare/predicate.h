#pragma once

#include "sql/ast/expression.h"

namespace dtplan::change {

enum class Trend { same, up, down, unknown };

// Whether `after` holds for more rows than `before`, or for fewer. For a value, whether it is greater or less.
Trend trend(const ast::Expression& before, const ast::Expression& after);

// Either may be null.
bool same_expression(const ast::Expression* a, const ast::Expression* b);

}  // namespace dtplan::change

#pragma once

#include "rewrite/code.h"
#include "sql/ast/expression.h"

namespace dtplan::rewrite {

// Removes conditions from `WHERE a AND b AND c`, each with its AND. If none is left, the keyword goes too.
std::vector<Edit> without_conditions(const Code& code, const ast::Expression& clause,
                                     std::span<const ast::Expression* const> removed);

}  // namespace dtplan::rewrite

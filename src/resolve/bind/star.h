#pragma once

#include "sql/ast/expression.h"

namespace dtplan::resolve {

bool matches_ilike(std::string_view name, std::string_view pattern);

// The input columns that a `*` names in EXCLUDE, REPLACE and RENAME.
std::vector<const ast::Identifier*> named_by(const ast::Star& star);

}  // namespace dtplan::resolve

#pragma once

#include <string_view>
#include <vector>

#include "sql/scanner.h"

namespace dtplan::sql {

// Sets the token kinds that depend on neighbouring tokens, in one pass, so that the parser needs little lookahead. For
// example, it would have to read a whole subquery to tell `((SELECT 1) + 2)` from `((SELECT 1) UNION ...)`.
void refine(std::string_view text, std::vector<Token>& tokens);

}  // namespace dtplan::sql

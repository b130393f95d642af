#pragma once

#include <string_view>
#include <vector>

#include "sql/scanner.h"

namespace dtplan::sql {

// Gives one statement's tokens the kinds that depend on their neighbours, in one pass. Left to the parser, each of
// these would cost lookahead; telling `((SELECT 1) + 2)` from `((SELECT 1) UNION ...)` would cost the whole subquery.
void refine(std::string_view text, std::vector<Token>& tokens);

}  // namespace dtplan::sql

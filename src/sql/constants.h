#pragma once

#include <vector>

#include "sql/scanner.h"

namespace dtplan::sql {

// In a very long statement, replaces each long list of constants (after IN, `[` or VALUES) with its first item and one
// CONSTANTS token. No rule looks at the rest, and its tree would take a hundred times the memory of its text.
void fold_constants(std::vector<Token>& tokens);

}  // namespace dtplan::sql

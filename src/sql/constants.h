#pragma once

#include <vector>

#include "sql/scanner.h"

namespace dtplan::sql {

// In a very long statement, makes one token of each long run of constants after IN or `[`, and of the later rows of
// VALUES that hold nothing else. No rule looks at them, and their trees would take a hundred times their text.
void fold_constants(std::vector<Token>& tokens);

}  // namespace dtplan::sql

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/scanner.h"

namespace dtplan::change {

using sql::tokens_of;

// The tokens of `sql`, normalized so that layout, comments, letter case, needless quotes and optional words such as AS
// and INNER make no difference.
std::vector<std::string> normal_words(std::string_view sql);
std::string meaning_of(std::string_view sql);

bool same_meaning(std::string_view a, std::string_view b);
bool same_but_for_line_ends(std::string_view a, std::string_view b);

}  // namespace dtplan::change

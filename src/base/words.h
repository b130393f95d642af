#pragma once

#include <set>
#include <string>
#include <string_view>

namespace dtplan {

// Adds each word of `text` to `words`, in upper case. A word is a run of letters, digits, `_` and `$`.
void add_words(std::string_view text, std::set<std::string>& words);

}  // namespace dtplan

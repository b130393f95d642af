#pragma once

#include <string>
#include <string_view>

namespace dtplan::analysis::ddl {

// Turns any text into a one-line `--` comment.
std::string comment(std::string_view text);

}  // namespace dtplan::analysis::ddl

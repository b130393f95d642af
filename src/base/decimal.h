#pragma once

#include <charconv>
#include <string_view>

namespace dtplan {

// std::from_chars for the double that `text` starts with, which the C++ library of macOS lacks.
std::from_chars_result read_double(std::string_view text, double& value);

}  // namespace dtplan

#pragma once

#include <expected>
#include <string_view>

// Reads a number as a spreadsheet may save it, in any locale. The error is worded to follow the value in a message, as
// in "is not a whole number".
namespace dtplan::tabular {

std::expected<double, std::string_view> parse_amount(std::string_view written);

// A count has no fraction, so "1,460" and "1.460" group thousands.
std::expected<double, std::string_view> parse_count(std::string_view written);

}  // namespace dtplan::tabular

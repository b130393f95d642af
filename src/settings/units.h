#pragma once

#include <optional>
#include <string_view>

namespace dtplan::settings {

// Each is twice the one before.
enum class Size { xsmall, small, medium, large, xlarge, x2large, x3large, x4large, x5large, x6large };

inline constexpr std::string_view accepted_sizes =
    "XSMALL, SMALL, MEDIUM, LARGE, XLARGE, X2LARGE, X3LARGE, X4LARGE, X5LARGE or X6LARGE";

std::string_view to_string(Size size);  // as SQL spells it without quotes

// Any of Snowflake's spellings, in any letter case.
std::optional<Size> parse_size(std::string_view text);

// A finite number, perhaps with underscores or an exponent.
std::optional<double> parse_number(std::string_view text);

// "180 GB", "1.5TiB". Units are binary, as in Snowflake.
std::optional<double> parse_bytes(std::string_view text);

}  // namespace dtplan::settings

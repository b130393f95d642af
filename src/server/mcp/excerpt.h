#pragma once

#include <string>
#include <string_view>

namespace dtplan::server::mcp {

inline constexpr std::size_t usual_answer_bytes = 4000;
inline constexpr std::size_t least_answer_bytes = 500;

// Whole lines from `from_line` on, then a note on how to get the rest, in at most `most` bytes. Throws Error if
// `from_line` is past the end.
std::string excerpt(std::string_view text, std::size_t from_line, std::size_t most);

// Cuts the text to at most `most` bytes, without splitting a character.
std::string_view clipped(std::string_view text, std::size_t most);

}  // namespace dtplan::server::mcp

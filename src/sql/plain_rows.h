#pragma once

#include <string_view>

namespace dtplan::sql {

// Where the bracketed rows that start at `at`, with commas between them, end; `at` if there is none. It stops before a
// row that only the scanner can judge: one with a comment, a line end, a quoted name or deep brackets.
std::size_t end_of_plain_rows(std::string_view text, std::size_t at);

}  // namespace dtplan::sql

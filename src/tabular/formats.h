#pragma once

#include <optional>
#include <string_view>

#include "tabular/rows.h"
#include "tabular/text_stream.h"

namespace dtplan::tabular {

inline constexpr std::size_t longest_header = 16384;

// The separator, such as `,`, that splits `line` into a header that the sink recognises. Null if none does.
std::optional<char> header_separator(std::string_view line, const Sink& sink);

// What a client prints around its results: a banner, a count of rows, a farewell.
bool is_client_chatter(std::string_view line);

// Reads from a header to the end of the file.
void read_delimited(TextStream& stream, char separator, Sink& sink);

// Returns whether the sink recognised any of the objects.
bool read_json(TextStream& stream, Sink& sink);

}  // namespace dtplan::tabular

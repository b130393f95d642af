#pragma once

#include <string>

#include "base/mapped_text.h"

namespace dtplan::sql {

// The content of a '...' or $$...$$ literal, with its escapes undone.
std::string string_content(std::string_view literal);

// The same for bytes [begin, end) of `text`, keeping the way back to the user's file.
MappedText string_content(const MappedText& text, std::size_t begin, std::size_t end);

}  // namespace dtplan::sql

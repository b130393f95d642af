#pragma once

#include <string>

namespace dtplan {

// A text file's bytes as valid UTF-8 with no byte-order mark. Reads UTF-8, UTF-16 (with or without a mark) and
// Windows-1252. Line ends stay as they are.
std::string decode_text(std::string bytes);

}  // namespace dtplan

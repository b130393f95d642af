#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dtplan {

// A text file's bytes as valid UTF-8 with no byte-order mark. Reads UTF-8, UTF-16 (with or without a mark) and
// Windows-1252. Line ends stay as they are.
std::string decode_text(std::string bytes);

// Whether decoded text is really an archive, an image or something encrypted.
bool looks_binary(std::string_view text);

// `text` in the encoding of the file whose bytes are `original`, with its byte-order mark. Null when that file could
// not be written back byte for byte, as when it mixes encodings.
std::optional<std::string> encode_like(std::string_view original, std::string_view text);

}  // namespace dtplan

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/converter.h"

namespace dtplan {

// Valid UTF-8 with no byte-order mark. Line ends stay as they are.
struct Decoded {
  struct Fault {
    std::size_t offset = 0;
    std::string_view cause;
  };

  std::string text;            // with U+FFFD for bytes that could not be read
  std::optional<Fault> fault;  // the first
};

// Reads one file, whole or in pieces. It may be UTF-8, UTF-16 or Windows-1252, but only one of them.
class Decoder {
 public:
  Decoded decode(std::string bytes, bool is_last_piece = true);

  // `text` in the file's encoding, with its byte-order mark. Null when the encoding lacks one of its characters.
  std::optional<std::string> encode(std::string_view text) const;

 private:
  void read_mark(std::string& bytes);
  Decoded from_utf16(std::string_view bytes, bool is_last_piece);
  Decoded from_bytes(std::string bytes, bool is_last_piece);

  std::string_view encoding_;  // iconv's name for it, or empty while all text is ASCII
  std::string_view mark_;
  bool has_started_ = false;
  std::string cut_character_;  // the bytes of a character that the previous piece ended in the middle of
  std::optional<os::Converter> to_utf8_;
  std::optional<os::Converter> utf8_check_;
};

// Throws Error with `name`, the place and the cause if the file has a fault.
std::string decode_file(std::string bytes, const std::string& name);

// For text that is only searched, such as the start of a file. Faults are passed over.
std::string decode_text(std::string bytes);

// Whether decoded text is really an archive, an image or something encrypted.
bool looks_binary(std::string_view text);

}  // namespace dtplan

#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/encoding.h"

namespace dtplan::tabular {

// A file as UTF-8 with LF line ends, of which only a piece is in memory. Throws Error when it cannot be read.
class TextStream {
 public:
  explicit TextStream(const std::filesystem::path& path);

  // The text ahead: at least `wanted` bytes of it, unless the file ends first. Valid until the next call.
  std::string_view ahead(std::size_t wanted = 1);

  // The next line without its end, cut at `most` bytes.
  std::string_view line_ahead(std::size_t most);

  void skip(std::size_t bytes);
  void skip_line();
  std::size_t line() const { return line_; }

 private:
  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  bool read_piece();
  void append_with_plain_line_ends(std::string_view text);

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, CloseFile> file_;
  Decoder decoder_;
  std::string text_;
  std::size_t position_ = 0;
  std::size_t line_ = 1;
  bool after_return_ = false;
};

}  // namespace dtplan::tabular

#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace dtplan {

// Both start at 1, and the column counts characters.
struct Position {
  int line = 0;
  int column = 0;
};

// A user's file as UTF-8, with its own line ends (LF, CRLF or CR).
class SourceFile {
 public:
  // `path` is as it is shown: relative to the working directory.
  SourceFile(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {}

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }
  Position position(std::uint32_t offset) const;
  std::string_view line(int number) const;  // without its line end

 private:
  void index() const;
  std::uint32_t characters_before(std::uint32_t offset) const;

  std::string path_;
  std::string text_;
  mutable std::once_flag indexed_;
  mutable std::vector<std::uint32_t> line_starts_;
  mutable std::vector<std::uint32_t> characters_before_block_;  // keeps columns quick on one huge line
};

// Spans point into these, so whoever keeps spans keeps the files.
using SourceFiles = std::vector<std::shared_ptr<const SourceFile>>;

// Bytes of the user's own text. With no file, the place is not known.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  explicit operator bool() const { return file != nullptr; }
  bool operator==(const Span&) const = default;
  std::string_view text() const { return file ? file->text().substr(begin, end - begin) : std::string_view{}; }
  bool contains(const Span& other) const { return file == other.file && begin <= other.begin && other.end <= end; }
};

inline Span whole_file(const SourceFile& file) { return {&file, 0, static_cast<std::uint32_t>(file.text().size())}; }

// From the start of `first` to the end of `last`; just `first` when they are not in order in one file.
Span cover(Span first, Span last);

// By path, then by offset.
std::tuple<std::string_view, std::uint32_t, std::uint32_t> place_key(const Span& span);
inline bool comes_before(const Span& a, const Span& b) { return place_key(a) < place_key(b); }

// "path:line:column"
std::string describe(const Span& span);

}  // namespace dtplan

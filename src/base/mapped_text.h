#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace dtplan {

// Text put together from the user's files and from generated pieces, which knows where each byte came from.
class MappedText {
 public:
  MappedText() = default;
  explicit MappedText(const SourceFile& file);  // the whole file, not copied

  void append_verbatim(Span source);
  void append_generated(std::string_view text, Span origin);  // every byte of it maps to all of `origin`
  void append(const MappedText& other, std::size_t begin, std::size_t end);
  void append(const MappedText& other) { append(other, 0, other.text().size()); }

  std::string_view text() const { return whole_file_ ? whole_file_->text() : std::string_view(text_); }

  // The memory that it uses, which can be many times the text's size when the pieces are short.
  std::size_t bytes() const { return text_.size() + segments_.size() * sizeof(Segment); }

  // The user's text behind bytes [begin, end).
  Span span(std::size_t begin, std::size_t end) const;

  bool operator==(const MappedText&) const = default;  // the same text, from the same places in the same SourceFiles

 private:
  struct Segment {
    std::size_t start = 0;
    Span source;
    bool verbatim = false;

    bool operator==(const Segment&) const = default;
  };

  void add(std::string_view text, Span source, bool verbatim);
  std::size_t segment_at(std::size_t offset) const;

  const SourceFile* whole_file_ = nullptr;
  std::string text_;
  std::vector<Segment> segments_;
};

}  // namespace dtplan

#include "tabular/text_stream.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/encoding.h"
#include "base/error.h"
#include "base/text.h"

namespace dtplan::tabular {
namespace {

constexpr std::size_t piece_bytes = 1U << 16U;
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view little_endian_mark = "\xFF\xFE";
constexpr std::string_view big_endian_mark = "\xFE\xFF";

// An export starts with an ASCII character, so UTF-16 with no mark has a zero in its first pair.
std::string_view mark_for(std::string_view start) {
  if (start.size() < 2) return utf8_mark;
  if (start.starts_with(little_endian_mark) || start[1] == 0) return little_endian_mark;
  return start.starts_with(big_endian_mark) || start[0] == 0 ? big_endian_mark : utf8_mark;
}

[[noreturn]] void fail(const std::filesystem::path& path) {
  const int cause = errno;
  throw Error(fmt("cannot read {}: {}", path.string(), std::generic_category().message(cause)));
}

}  // namespace

TextStream::TextStream(const std::filesystem::path& path) : path_(path), file_(std::fopen(path.c_str(), "rb")) {
  if (!file_) fail(path_);
}

std::string_view TextStream::ahead(std::size_t wanted) {
  while (text_.size() - position_ < wanted && read_piece()) {
  }
  return std::string_view(text_).substr(position_);
}

std::string_view TextStream::line_ahead(std::size_t most) {
  const std::string_view text = ahead(most).substr(0, most);
  return text.substr(0, text.find('\n'));
}

void TextStream::skip(std::size_t bytes) {
  line_ += static_cast<std::size_t>(std::ranges::count(std::string_view(text_).substr(position_, bytes), '\n'));
  position_ += bytes;
}

void TextStream::skip_line() {
  for (std::string_view text = ahead(); !text.empty(); text = ahead()) {
    if (const std::size_t end = text.find('\n'); end != std::string_view::npos) return skip(end + 1);
    skip(text.size());
  }
}

std::size_t TextStream::unfinished_tail(std::string_view bytes) const {
  if (mark_ != utf8_mark) {
    const auto high = static_cast<unsigned char>(bytes[bytes.size() - (mark_ == little_endian_mark ? 1 : 2)]);
    return (high & 0xFCU) == 0xD8 ? 2 : 0;
  }
  for (std::size_t length = 1; length <= 3; ++length) {
    if (static_cast<unsigned char>(bytes[bytes.size() - length]) >= 0xC0) return length;
  }
  return 0;
}

bool TextStream::read_piece() {
  if (std::feof(file_.get()) != 0) return false;
  std::string piece(piece_bytes, '\0');
  piece.resize(std::fread(piece.data(), 1, piece.size(), file_.get()));
  if (std::ferror(file_.get()) != 0) fail(path_);
  if (mark_.empty()) {
    mark_ = mark_for(piece);
    if (piece.starts_with(mark_)) piece.erase(0, mark_.size());
  }
  const std::size_t whole = piece.size() - (std::feof(file_.get()) != 0 ? 0 : unfinished_tail(piece));
  text_.erase(0, position_);
  position_ = 0;
  append_with_plain_line_ends(decode_text(mark_ + undecoded_ + piece.substr(0, whole)));
  undecoded_ = piece.substr(whole);
  return true;
}

void TextStream::append_with_plain_line_ends(std::string_view text) {
  while (!text.empty()) {
    if (after_return_ && text.front() == '\n') text.remove_prefix(1);
    const std::size_t end = text.find('\r');
    text_ += text.substr(0, end);
    after_return_ = end != std::string_view::npos;
    if (!after_return_) return;
    text_ += '\n';
    text.remove_prefix(end + 1);
  }
}

}  // namespace dtplan::tabular

#include "tabular/text_stream.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace dtplan::tabular {
namespace {

constexpr std::size_t piece_bytes = 1U << 16U;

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

bool TextStream::read_piece() {
  if (std::feof(file_.get()) != 0) return false;
  std::string piece(piece_bytes, '\0');
  piece.resize(std::fread(piece.data(), 1, piece.size(), file_.get()));
  if (std::ferror(file_.get()) != 0) fail(path_);
  const auto [text, fault] = decoder_.decode(std::move(piece), std::feof(file_.get()) != 0);
  text_.erase(0, position_);
  position_ = 0;
  append_with_plain_line_ends(std::string_view(text).substr(0, fault ? fault->offset : text.size()));
  if (fault) {
    skip(text_.size());
    throw Error(fmt("cannot read {}:{}: {}; save it as UTF-8", path_.string(), line_, fault->cause));
  }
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

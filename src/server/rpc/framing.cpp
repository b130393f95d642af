#include "server/rpc/framing.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace dtplan::server {
namespace {

constexpr std::size_t longest_header = 1024;

// A line of input. Of one that is too long, only the end is kept.
struct Line {
  std::string text;
  bool is_cut = false;
};

std::optional<Line> next_line(std::istream& input, std::size_t most) {
  Line line;
  for (int c = 0; (c = input.rdbuf()->sbumpc()) != '\n';) {
    if (c == std::istream::traits_type::eof()) return line.text.empty() ? std::nullopt : std::optional(line);
    if (line.text.size() == most) {
      line.text.erase(0, most - longest_header / 2);
      line.is_cut = true;
    }
    line.text += static_cast<char>(c);
  }
  return line;
}

Frame too_long() {
  return std::unexpected(fmt("the message is longer than the limit of {} MB", longest_message >> 20U));
}

// Memory grows with what arrives, not with what the header claims.
std::optional<Frame> read_body(std::istream& input, std::size_t length) {
  constexpr std::size_t step = std::size_t{1} << 16U;
  std::string body;
  while (body.size() < length) {
    const std::size_t filled = body.size();
    body.resize(std::min(length, filled + step));
    if (!input.read(body.data() + filled, static_cast<std::streamsize>(body.size() - filled))) return std::nullopt;
  }
  return body;
}

}  // namespace

// Content-Length may start in the middle of a line, because the remains of a broken message do not end in a newline.
std::optional<Frame> read_after_headers(std::istream& input) {
  constexpr std::string_view key = "content-length:";
  std::optional<std::string> given;
  for (bool has_headers = false;;) {
    const auto line = next_line(input, longest_header);
    if (!line) return std::nullopt;
    const std::string header = lower(trim(line->text));
    if (header.empty() && has_headers) break;
    has_headers |= !header.empty();
    if (const std::size_t at = header.rfind(key); at != std::string::npos) given = trim(header.substr(at + key.size()));
  }
  if (!given) return Frame(std::unexpect, "the message has no Content-Length header");
  if (given->empty() || !std::ranges::all_of(*given, is_digit))
    return Frame(std::unexpect, "Content-Length must be a number of bytes");
  std::size_t length = 0;
  const auto read = std::from_chars(given->data(), given->data() + given->size(), length);
  return read.ec != std::errc{} || length > longest_message ? too_long() : read_body(input, length);
}

std::optional<Frame> read_line(std::istream& input) {
  while (auto line = next_line(input, longest_message)) {
    if (line->is_cut) return too_long();
    if (!trim(line->text).empty()) return std::move(line->text);
  }
  return std::nullopt;
}

std::string with_headers(const std::string& message) {
  return fmt("Content-Length: {}\r\n\r\n{}", message.size(), message);
}

}  // namespace dtplan::server

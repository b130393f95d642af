#include "sql/strings.h"

#include <charconv>

#include "base/text.h"

namespace dtplan::sql {
namespace {

struct Unescaped {
  std::string character;
  std::size_t length = 2;  // of the escape
};

// `text` starts with a backslash or a doubled quote. A code is written as `\101`, `\x41` or `\u0041`.
Unescaped unescaped(std::string_view text) {
  const char letter = text[1];
  const bool is_hex = letter == 'x' || letter == 'u';
  const std::size_t length = letter == 'u' ? 6 : 4;
  if (std::uint32_t code = 0; text[0] == '\\' && text.size() >= length) {
    const char* const end = text.data() + length;
    const bool is_code = std::from_chars(text.data() + (is_hex ? 2 : 1), end, code, is_hex ? 16 : 8).ptr == end;
    if (Unescaped coded{.length = length}; is_code) {
      append_utf8(coded.character, code >= 0xD800 && code <= 0xDFFF ? U'\uFFFD' : code);
      return coded;
    }
  }
  const auto found = std::string_view("ntrbf").find(letter);
  return {std::string(1, found == std::string_view::npos ? letter : "\n\t\r\b\f"[found])};
}

// Calls verbatim(begin, end) for each run of plain bytes and escape(offset, unescaped) for each escape.
template <typename Verbatim, typename Escape>
void read_literal(std::string_view literal, Verbatim verbatim, Escape escape) {
  if (literal.starts_with('$')) {
    verbatim(2, literal.size() - 2);
    return;
  }
  const std::size_t end = literal.size() - 1;
  for (std::size_t start = 1; start < end;) {
    const std::size_t stop = literal.find_first_of("'\\", start);
    verbatim(start, stop);
    if (stop >= end) return;
    const Unescaped found = unescaped(literal.substr(stop));
    escape(stop, found);
    start = stop + found.length;
  }
}

}  // namespace

std::string string_content(std::string_view literal) {
  std::string content;
  read_literal(
      literal, [&](std::size_t begin, std::size_t end) { content += literal.substr(begin, end - begin); },
      [&](std::size_t /*offset*/, const Unescaped& found) { content += found.character; });
  return content;
}

MappedText string_content(const MappedText& text, std::size_t begin, std::size_t end) {
  MappedText content;
  read_literal(
      text.text().substr(begin, end - begin),
      [&](std::size_t from, std::size_t to) { content.append(text, begin + from, begin + to); },
      [&](std::size_t offset, const Unescaped& found) {
        content.append_generated(found.character, text.span(begin + offset, begin + offset + found.length));
      });
  return content;
}

}  // namespace dtplan::sql

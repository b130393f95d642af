#include "sql/strings.h"

namespace dtplan::sql {
namespace {

char unescaped(char letter) {
  constexpr std::string_view letters = "ntrbf";
  const auto found = letters.find(letter);
  return found == std::string_view::npos ? letter : "\n\t\r\b\f"[found];
}

// Calls verbatim(begin, end) for each run of plain bytes and escape(offset, character) for each two-byte escape.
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
    if (stop < end) escape(stop, unescaped(literal[stop + 1]));
    start = stop + 2;
  }
}

}  // namespace

std::string string_content(std::string_view literal) {
  std::string content;
  read_literal(
      literal, [&](std::size_t begin, std::size_t end) { content += literal.substr(begin, end - begin); },
      [&](std::size_t /*offset*/, char character) { content += character; });
  return content;
}

MappedText string_content(const MappedText& text, std::size_t begin, std::size_t end) {
  MappedText content;
  read_literal(
      text.text().substr(begin, end - begin),
      [&](std::size_t from, std::size_t to) { content.append(text, begin + from, begin + to); },
      [&](std::size_t offset, char character) {
        content.append_generated({&character, 1}, text.span(begin + offset, begin + offset + 2));
      });
  return content;
}

}  // namespace dtplan::sql

#include "sql/plain_rows.h"

#include <array>

#include "base/text.h"

namespace dtplan::sql {
namespace {

constexpr int deepest_brackets = 3;

using ByteSet = std::array<bool, 256>;

constexpr ByteSet bytes_where(bool (*holds)(char)) {
  ByteSet set{};
  for (std::size_t byte = 0; byte < set.size(); ++byte) set[byte] = holds(static_cast<char>(byte));
  return set;
}

constexpr ByteSet plain_in_row =
    bytes_where([](char c) { return is_letter(c) || is_digit(c) || std::string_view(" \t,._:+").contains(c); });
constexpr ByteSet plain_in_string = bytes_where([](char c) { return !std::string_view("'\\\r\n").contains(c); });

std::size_t after(const ByteSet& set, std::string_view text, std::size_t at) {
  while (at < text.size() && set[static_cast<unsigned char>(text[at])]) ++at;
  return at;
}

// The closing quote, or the text's size.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  at = after(plain_in_string, text, at + 1);
  while (at + 1 < text.size() && text[at] == '\\') at = after(plain_in_string, text, at + 2);
  return at < text.size() && text[at] == '\'' ? at : text.size();
}

std::size_t end_of_row(std::string_view text, std::size_t start) {
  if (start >= text.size() || text[start] != '(') return start;
  int depth = 0;
  for (std::size_t at = start; at < text.size(); at = after(plain_in_row, text, at + 1)) {
    if (text[at] == '\'') {
      at = end_of_string(text, at);
    } else if (text[at] == '(') {
      if (++depth > deepest_brackets) break;
    } else if (text[at] == ')') {
      if (--depth == 0) return at + 1;
    } else if (text[at] != '-' || at + 1 == text.size() || !is_digit(text[at + 1])) {
      break;
    }
  }
  return start;
}

}  // namespace

std::size_t end_of_plain_rows(std::string_view text, std::size_t at) {
  static constexpr ByteSet spaces = bytes_where(is_space);
  std::size_t end = at;
  for (std::size_t row_end = 0; (row_end = end_of_row(text, at)) > at;) {
    end = row_end;
    at = after(spaces, text, end);
    if (at == text.size() || text[at] != ',') break;
    at = after(spaces, text, at + 1);
  }
  return end;
}

}  // namespace dtplan::sql

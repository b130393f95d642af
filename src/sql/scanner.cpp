#include "sql/scanner.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/placeholder.h"
#include "base/text.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;
constexpr auto npos = std::string_view::npos;

constexpr std::size_t keyword_slots = 1024;

constexpr std::size_t slot_of(std::string_view word) {
  std::size_t hash = 0;
  for (const char c : word) hash = hash * 31 + (static_cast<unsigned char>(c) | 0x20U);
  return hash % keyword_slots;
}

constexpr auto keyword_table = [] {
  std::array<const Keyword*, keyword_slots> table{};
  for (const Keyword& keyword : keywords) {
    std::size_t slot = slot_of(keyword.spelling);
    while (table[slot]) slot = (slot + 1) % keyword_slots;
    table[slot] = &keyword;
  }
  return table;
}();

TokenKind kind_of_word(std::string_view word) {
  for (std::size_t slot = slot_of(word); keyword_table[slot]; slot = (slot + 1) % keyword_slots) {
    if (equal_ignoring_case(keyword_table[slot]->spelling, word)) return keyword_table[slot]->kind;
  }
  return IDENTIFIER;
}

// Longer symbols come before their prefixes.
constexpr auto symbols = std::to_array<Keyword>(
    {{",", COMMA},      {".", DOT},      {"(+)", OUTER_MARK}, {"(", LPAREN},    {")", RPAREN},  {"=>", NAMED},
     {"=", EQ},         {"::", CAST},    {":", COLON},        {";", SEMICOLON}, {"**", SPREAD}, {"*", STAR},
     {"->>", PIPELINE}, {"->", ARROW},   {"-", DASH},         {"+", PLUS},      {"<>", NOT_EQ}, {"!=", NOT_EQ},
     {"<=", LE},        {">=", GE},      {"<", LT},           {">", GT},        {"/", SLASH},   {"%", PERCENT},
     {"||", CONCAT},    {"[", LBRACKET}, {"]", RBRACKET},     {"{", LBRACE},    {"}", RBRACE},  {"!", BANG},
     {"?", QUESTION}});

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

}  // namespace

Token Scanner::next() {
  const bool gap_is_closed = skip_gap();
  Token token{.starts_line = std::exchange(line_is_fresh_, false), .begin = static_cast<std::uint32_t>(position_)};
  word_ = false;
  if (position_ < text_.size()) token.kind = gap_is_closed ? scan() : give_up_on_line();
  token.is_word = word_;
  token.end = static_cast<std::uint32_t>(position_);
  return token;
}

void Scanner::rewind(const Token& token) {
  position_ = token.begin;
  line_is_fresh_ = token.starts_line;
  while (!directives_.empty() && directives_.back().begin >= token.begin) directives_.pop_back();
}

// No-break spaces and byte-order marks count as spaces, because pasted text often has them.
std::size_t Scanner::space_length(std::size_t offset) const {
  if (is_ascii(at(offset))) return is_space(at(offset)) ? 1 : 0;
  const auto rest = text_.substr(offset);
  return rest.starts_with("\u00A0") ? 2 : rest.starts_with("\uFEFF") ? 3 : 0;
}

bool Scanner::skip_gap() {
  while (true) {
    const char c = at(position_);
    if (const auto length = space_length(position_)) {
      line_is_fresh_ |= c == '\n' || c == '\r';
      position_ += length;
    } else if ((c == '-' || c == '/') && at(position_ + 1) == c) {
      note_comment(std::min(text_.find_first_of("\r\n", position_), text_.size()));
    } else if (c == '/' && at(position_ + 1) == '*') {
      const auto end = position_ < no_comment_end_from_ ? text_.find("*/", position_ + 2) : npos;
      if (end == npos) {
        no_comment_end_from_ = std::min(no_comment_end_from_, position_);
        return false;
      }
      note_comment(end + 2);
    } else {
      return true;
    }
  }
}

void Scanner::note_comment(std::size_t end) {
  const auto content = trim(text_.substr(position_ + 2, end - position_ - 2));
  if (equal_ignoring_case(content.substr(0, 7), "dtplan:")) {
    directives_.push_back({.starts_line = line_is_fresh_,
                           .begin = static_cast<std::uint32_t>(position_),
                           .end = static_cast<std::uint32_t>(end)});
  }
  position_ = end;
}

std::size_t Scanner::word_end(std::size_t offset) const {
  const std::size_t start = offset;
  while (true) {
    const char c = at(offset);
    if (is_letter(c) || c == '_' || (offset > start && (is_digit(c) || c == '$')) ||
        (!is_ascii(c) && space_length(offset) == 0)) {
      ++offset;
    } else if (const auto length = c == '{' ? placeholder_length(text_.substr(offset)) : 0) {
      offset += length;
    } else {
      return offset;
    }
  }
}

std::size_t Scanner::quoted_name_end(std::size_t offset) const {
  do {
    offset = text_.find_first_of("\"\r\n", offset + 1);
    if (offset == npos || text_[offset] != '"') return npos;
  } while (at(++offset) == '"');
  return offset;
}

TokenKind Scanner::scan() {
  const char c = text_[position_];
  if (is_digit(c) || (c == '.' && is_digit(at(position_ + 1)))) return scan_number();
  if (c == '\'') return scan_string();
  if (c == '$') return scan_dollar();
  if (c == '@') return scan_stage();
  if (c != '"') return scan_word();
  const auto end = quoted_name_end(position_);
  if (end == npos) return give_up_on_line();
  position_ = end;
  return QUOTED_IDENTIFIER;
}

TokenKind Scanner::scan_word() {
  const std::size_t start = std::exchange(position_, word_end(position_));
  if (position_ == start) return scan_symbol();
  if (at(position_) == ':' && text_.substr(position_).starts_with("://")) {
    position_ = std::min(text_.find_first_of(" \t\r\n;", position_), text_.size());
    return URL;
  }
  word_ = true;
  return kind_of_word(text_.substr(start, position_ - start));
}

TokenKind Scanner::scan_number() {
  const auto skip_digits = [&] {
    while (is_digit(at(position_))) ++position_;
  };
  skip_digits();
  if (at(position_) == '.') ++position_;
  skip_digits();
  const std::size_t exponent = position_ + (at(position_ + 1) == '+' || at(position_ + 1) == '-' ? 2 : 1);
  if (upper(at(position_)) == 'E' && is_digit(at(exponent))) position_ = exponent;
  skip_digits();
  return NUMBER;
}

TokenKind Scanner::scan_string() {
  std::size_t end = position_ + 1;
  bool spans_lines = false;
  while (end < text_.size() && (text_[end] != '\'' || at(end + 1) == '\'')) {
    spans_lines |= text_[end] == '\n' || text_[end] == '\r';
    end += text_[end] == '\\' || text_[end] == '\'' ? 2 : 1;
  }
  if (end++ >= text_.size()) return give_up_on_line();

  // If a closing quote is missing, the next string's opening quote seems to close this one. Assume so when the string
  // spans lines, holds a `;` and has text right after its last quote.
  const bool runs_into_text = end < text_.size() && !std::string_view(" \t\r\n;,)]}:|=<>!+-*/").contains(text_[end]);
  if (spans_lines && runs_into_text && text_.substr(position_, end - position_).contains(';')) return give_up_on_line();
  position_ = end;
  return STRING;
}

TokenKind Scanner::scan_dollar() {
  if (at(position_ + 1) == '$') {
    const auto end = text_.find("$$", position_ + 2);
    if (end == npos) return give_up_on_line();
    position_ = end + 2;
    return STRING;
  }
  const std::size_t name = ++position_;
  while (is_digit(at(position_))) ++position_;
  if (position_ > name) return POSITION;
  position_ = word_end(name);
  return position_ > name ? VARIABLE : OTHER;
}

TokenKind Scanner::scan_stage() {
  while (true) {
    position_ = std::min(text_.find_first_of(" \t\r\n;,()'\"{", position_), text_.size());
    auto end = at(position_) == '"' ? quoted_name_end(position_) : npos;
    if (at(position_) == '{') end = position_ + std::max<std::size_t>(1, placeholder_length(text_.substr(position_)));
    if (end == npos) return STAGE;
    position_ = end;
  }
}

TokenKind Scanner::scan_symbol() {
  const auto rest = text_.substr(position_);
  for (const Keyword& symbol : symbols) {
    if (symbol.spelling.front() != rest.front() || !rest.starts_with(symbol.spelling)) continue;
    position_ += symbol.spelling.size();
    return symbol.kind;
  }
  ++position_;
  return OTHER;
}

TokenKind Scanner::give_up_on_line() {
  position_ = std::min(text_.find_first_of(";\r\n", position_), text_.size());
  return unclosed;
}

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  Scanner scanner(text);
  for (Token token = scanner.next(); token.kind != end_of_text; token = scanner.next()) tokens.push_back(token);
  return tokens;
}

}  // namespace dtplan::sql

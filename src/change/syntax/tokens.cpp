#include "change/syntax/tokens.h"

#include <algorithm>
#include <ranges>

#include "base/name.h"
#include "base/text.h"

namespace dtplan::change {
namespace {

using Kind = sql::TokenKind;

bool is_noise(Kind kind, Kind next) {
  return kind == Kind::AS || kind == Kind::ASC || kind == Kind::SEMICOLON ||
         (kind == Kind::COMMA && next == Kind::FROM) ||
         ((kind == Kind::INNER || kind == Kind::OUTER) && next == Kind::JOIN);
}

}  // namespace

std::vector<sql::Token> tokens_of(std::string_view text) {
  std::vector<sql::Token> tokens;
  sql::Scanner scanner(text);
  for (sql::Token token = scanner.next(); token.kind != Kind::end_of_text; token = scanner.next())
    tokens.push_back(token);
  return tokens;
}

std::vector<std::string> normal_words(std::string_view sql) {
  const std::vector<sql::Token> tokens = tokens_of(sql);
  std::vector<std::string> words;
  bool in_path = false;  // in `payload:Order.Id` letter case counts
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const sql::Token& token = tokens[i];
    const Kind previous = i > 0 ? tokens[i - 1].kind : Kind::end_of_text;
    const bool is_name = token.is_word || token.kind == Kind::QUOTED_IDENTIFIER;
    in_path = is_name ? previous == Kind::COLON || (in_path && previous == Kind::DOT)
                      : token.kind == Kind::RBRACKET || (in_path && token.kind == Kind::DOT);
    if (!in_path && is_noise(token.kind, i + 1 < tokens.size() ? tokens[i + 1].kind : Kind::end_of_text)) continue;
    std::string& word = words.emplace_back(token.in(sql));
    if (is_name && !in_path) word = quote_identifier(fold_identifier(word));
    if (token.kind == Kind::NOT_EQ) word = "<>";
    if (token.kind == Kind::MINUS && !in_path) word = "EXCEPT";
    if (token.kind == Kind::STRING) std::erase(word, '\r');
  }
  return words;
}

std::string meaning_of(std::string_view sql) { return join(normal_words(sql), " "); }

bool same_meaning(std::string_view a, std::string_view b) { return a == b || normal_words(a) == normal_words(b); }

bool same_but_for_line_ends(std::string_view a, std::string_view b) {
  const auto kept = std::views::filter([](char c) { return c != '\r'; });
  return a == b || std::ranges::equal(trim(a) | kept, trim(b) | kept);
}

}  // namespace dtplan::change

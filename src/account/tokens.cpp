#include "account/tokens.h"

namespace dtplan::account {
namespace {

std::size_t past(std::string_view sql, std::string_view end, std::size_t from) {
  const std::size_t found = sql.find(end, from);
  return found == std::string_view::npos ? sql.size() : found + end.size();
}

std::size_t end_of_string(std::string_view sql, std::size_t opening) {
  for (std::size_t i = opening + 1; i < sql.size(); ++i) {
    if (sql[i] == '\\' || sql.substr(i).starts_with("''")) {
      ++i;
    } else if (sql[i] == '\'') {
      return i + 1;
    }
  }
  return sql.size();
}

std::size_t end_of_name(std::string_view sql, std::size_t at) {
  while (at < sql.size() && (is_word_character(sql[at]) || sql[at] == '"' || sql[at] == '.')) {
    at = sql[at] == '"' ? past(sql, "\"", at + 1) : at + 1;
  }
  return at;
}

}  // namespace

std::vector<Token> tokens_of(std::string_view sql) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < sql.size();) {
    const std::string_view rest = sql.substr(at);
    const auto take = [&](Token::Kind kind, std::size_t end) {
      tokens.push_back({kind, sql.substr(at, end - at)});
      at = end;
    };
    if (rest.starts_with("\u00A0")) {  // comes with pasted text
      at += 2;
    } else if (is_space(rest.front())) {
      ++at;
    } else if (rest.starts_with("--") || rest.starts_with("//")) {
      at = past(sql, "\n", at);
    } else if (rest.starts_with("/*")) {
      at = past(sql, "*/", at + 2);
    } else if (rest.starts_with("$$")) {
      take(Token::Kind::string, past(sql, "$$", at + 2));
    } else if (rest.front() == '\'') {
      take(Token::Kind::string, end_of_string(sql, at));
    } else if (is_word_character(rest.front()) || rest.front() == '"') {
      take(Token::Kind::name, end_of_name(sql, at));
    } else {
      take(Token::Kind::other, at + 1);
    }
  }
  return tokens;
}

}  // namespace dtplan::account

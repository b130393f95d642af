#include "account/sql_text.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace dtplan::account {
namespace {

bool is_reserved(const std::string& word) {
  static const std::vector<std::string_view> reserved = split(
      "ACCOUNT ALL ALTER AND ANY AS ASOF BETWEEN BY CASE CAST CHECK COLUMN CONNECT CONNECTION CONSTRAINT CREATE CROSS "
      "CURRENT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER DATABASE DELETE DISTINCT DROP ELSE EXISTS "
      "FALSE FOLLOWING FOR FROM FULL GRANT GROUP GSCLUSTER HAVING ILIKE IN INCREMENT INNER INSERT INTERSECT INTO IS "
      "ISSUE JOIN LATERAL LEFT LIKE LOCALTIME LOCALTIMESTAMP MATCH_CONDITION MINUS NATURAL NOT NULL OF ON OR ORDER "
      "ORGANIZATION QUALIFY REGEXP REVOKE RIGHT RLIKE ROW ROWS SAMPLE SCHEMA SELECT SET SOME START TABLE TABLESAMPLE "
      "THEN TO TRIGGER TRUE TRY_CAST UNION UNIQUE UPDATE USING VALUES VIEW WHEN WHENEVER WHERE WINDOW WITH",
      ' ');
  return std::ranges::contains(reserved, word);
}

bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

std::string sql_identifier(const std::string& stored) {
  const bool plain = quote_identifier(stored) == stored && std::ranges::all_of(stored, is_word_character);
  if (plain && !is_reserved(stored)) return stored;
  std::string quoted = "\"";
  for (const char c : stored) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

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

bool ends_with_secret_option(std::string_view text) {
  constexpr std::array<std::string_view, 7> endings = {"SECRET_KEY", "KEY_ID",   "TOKEN",        "MASTER_KEY",
                                                       "SECRET",     "PASSWORD", "SECRET_STRING"};
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return text.size() >= ending.size() && equal_ignoring_case(text.substr(text.size() - ending.size()), ending);
  });
}

}  // namespace

std::string sql_name(const Name& name) {
  std::vector<std::string> parts;
  for (const std::string* part : {&name.database, &name.schema, &name.object}) {
    if (!part->empty()) parts.push_back(sql_identifier(*part));
  }
  return join(parts, name.schema.empty() ? ".." : ".");
}

std::string sql_string(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' || c == '\\' ? 2 : 1, c);
  return quoted + '\'';
}

// It goes by the text, not by tokens, since the statement may be quoted inside an error message or another string.
std::string without_credentials(std::string_view text) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t equals = text.find('='); equals != std::string_view::npos; equals = text.find('=', equals + 1)) {
    if (!ends_with_secret_option(text.substr(0, equals))) continue;
    const std::size_t opening = text.find_first_not_of(" \t\n\r\\", equals + 1);
    if (opening == std::string_view::npos || text[opening] != '\'') continue;
    const std::size_t secret = text.find_first_not_of('\'', opening);
    if (secret == std::string_view::npos || is_space(text[secret])) continue;
    result.append(text, copied, secret - copied).append("***");
    equals = copied = std::min(text.find_first_of("'\\", secret), text.size());
  }
  return result.append(text, copied);
}

std::vector<Token> tokens_of(std::string_view sql) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < sql.size();) {
    const std::string_view rest = sql.substr(at);
    const auto take = [&](Token::Kind kind, std::size_t end) {
      tokens.push_back({kind, sql.substr(at, end - at)});
      at = end;
    };
    if (is_space(rest.front())) {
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

#include "account/sql_text.h"

#include <algorithm>

#include "account/tokens.h"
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

std::string sql_identifier(const std::string& stored) {
  const bool plain = quote_identifier(stored) == stored && std::ranges::all_of(stored, is_word_character);
  if (plain && !is_reserved(stored)) return stored;
  std::string quoted = "\"";
  for (const char c : stored) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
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

}  // namespace dtplan::account

#include "project/sql_text.h"

#include <algorithm>

#include "base/name.h"
#include "base/text.h"

namespace dtplan::project {
namespace {

// `words` is in lower case, with a space before and after each word.
bool is_among(std::string_view word, std::string_view words) {
  return !word.empty() && word.size() < 16 && words.contains(" " + lower(word) + " ");
}

std::string_view next_word(std::string_view text, std::size_t& at) {
  while (at < text.size() && is_space(text[at])) ++at;
  const std::string_view word = word_at(text, at);
  at += word.size();
  return word;
}

bool object_follows(std::string_view text, std::size_t at, Objects objects) {
  std::string_view word = next_word(text, at);
  bool qualified = false;
  for (; is_among(word, " or replace alter transient temporary secure recursive "); qualified = true)
    word = next_word(text, at);
  if (objects == Objects::any)
    return is_among(word, " dynamic table view stream task warehouse function procedure schema database ");
  if (objects == Objects::scheduled_or_views && is_among(word, " view ")) {
    // In a real CREATE VIEW, AS or a column list soon follows the name.
    const std::string rest = lower(text.substr(at, 300));
    const std::size_t name = std::min(rest.find_first_not_of(" \t\r\n"), rest.size());
    std::size_t after = std::min(rest.find_first_of(" \t\r\n(", name), rest.size());
    return qualified || trim(rest.substr(after)).starts_with('(') || is_among(next_word(rest, after), " as not ");
  }
  const bool dynamic = is_among(word, " dynamic ") && is_among(next_word(text, at), " table iceberg ");
  if (!dynamic && (objects == Objects::dynamic_tables || !is_among(word, " stream task "))) return false;
  // `create task` also occurs in prose and in `GRANT CREATE TASK ON ...`, so look for more signs of a definition.
  if (qualified) return true;
  const std::string_view rest = text.substr(at, 300);
  if (rest.starts_with(',') || is_among(next_word(text, at), " on ")) return false;
  return dynamic ? lower(rest).contains("lag") || rest.contains('=')
                 : lower(rest).contains("schedule =") || lower(rest).contains(" on table ");
}

}  // namespace

std::string quote_string(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' || c == '\\' ? 2 : 1, c);
  return quoted + '\'';
}

std::string bare_identifier(std::string_view name) { return quote_identifier(fold_identifier(trim(name))); }

void append_option(MappedText& sql, std::string_view name, std::string_view value, Span origin) {
  sql.append_generated(fmt(" {} = {}", name, value), origin);
}

void append_body(MappedText& sql, const MappedText& body, Span origin) {
  const std::string_view text = body.text();
  const std::size_t end = text.find_last_not_of("; \t\r\n") + 1;
  sql.append_generated(" AS\n", origin);
  sql.append(body, std::min(end, text.find_first_not_of(" \t\r\n")), end);
  sql.append_generated("\n;\n", end > 0 ? body.span(end - 1, end) : origin);
}

std::string_view appended_body(std::string_view sql) {
  const std::size_t begin = sql.find(" AS\n");
  const std::size_t end = sql.rfind("\n;\n");
  return end == sql.npos || begin >= end ? "" : sql.substr(begin + 4, end - begin - 4);
}

void append_columns(MappedText& sql, const std::vector<ColumnText>& columns, const std::vector<Label>& constraints) {
  if (columns.empty()) return;
  for (const ColumnText& column : columns) {
    sql.append_generated(
        fmt("{}{}{}{}{}{}{}", &column == &columns.front() ? " (" : ", ", column.name, column.type.empty() ? "" : " ",
            column.type, column.collation.empty() ? "" : " COLLATE " + quote_string(column.collation),
            column.not_null ? " NOT NULL" : "", column.traits),
        column.origin);
  }
  for (const Label& constraint : constraints) sql.append_generated(", " + constraint.text, constraint.span);
  sql.append_generated(")", columns.back().origin);
}

void append_quoted_body(MappedText& sql, const MappedText& code, Span origin) {
  if (code.text().contains("$$")) return sql.append_generated(" AS " + quote_string(code.text()), origin);
  sql.append_generated(" AS $$", origin);
  sql.append(code);
  sql.append_generated("\n$$", origin);
}

MappedText part_of(const MappedText& text, std::size_t begin, std::size_t end) {
  MappedText part;
  part.append(text, begin, end);
  return part;
}

std::string_view word_at(std::string_view text, std::size_t at) {
  text.remove_prefix(std::min(at, text.size()));
  return {text.begin(), std::ranges::find_if_not(text, is_word_part)};
}

std::size_t skip_blanks(std::string_view sql, std::size_t at) {
  while (at < sql.size()) {
    const std::string_view rest = sql.substr(at);
    if (is_space(rest.front())) {
      ++at;
    } else if (rest.starts_with("--") || rest.starts_with("//")) {
      at += std::min(rest.find_first_of("\r\n"), rest.size());
    } else if (rest.starts_with("/*")) {
      at += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else {
      break;
    }
  }
  return std::min(at, sql.size());
}

bool starts_with_statement(std::string_view text) {
  std::size_t at = skip_blanks(text, 0);
  const std::string_view first = next_word(text, at);
  const std::size_t after_first = at;
  const std::string_view second = next_word(text, at);
  if (text.contains('\0')) return false;
  if (is_among(first, " create define alter drop undrop use ")) {
    return is_among(second,
                    " or dynamic table view stream task warehouse function procedure schema database role session "
                    "transient temporary secure materialized stage pipe file iceberg external sequence user tag "
                    "resource storage masking row secondary ") ||
           (is_among(first, " use ") && text.substr(at).starts_with(';')) || text.substr(at).starts_with('.');
  }
  if (is_among(first, " insert merge copy ")) return is_among(second, " into overwrite ");
  if (is_among(first, " execute ")) return is_among(second, " immediate task ");
  if (is_among(first, " set ")) return !second.empty() && trim(text.substr(at)).starts_with('=');
  if (is_among(first, " with ")) return is_among(next_word(text, at), " as ");
  return is_among(first, " select grant revoke call begin declare show truncate delete update ") &&
         text.substr(after_first).contains(';');
}

std::optional<std::size_t> find_definition(std::string_view text, Objects objects) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char first = lower(text[at]);
    if ((first != 'c' && first != 'd' && first != 'a') || (at > 0 && is_word_part(text[at - 1]))) continue;
    const std::string_view word = word_at(text, at);
    const bool defines = equal_ignoring_case(word, "create") || equal_ignoring_case(word, "define");
    const bool changes =
        objects == Objects::any && (equal_ignoring_case(word, "alter") || equal_ignoring_case(word, "drop"));
    if ((defines || changes) && object_follows(text, at + word.size(), objects)) return at;
  }
  return std::nullopt;
}

}  // namespace dtplan::project

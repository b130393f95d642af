#include "analysis/ddl/table_clauses.h"

#include <map>

#include "analysis/ddl/text.h"
#include "base/name.h"
#include "base/text.h"

namespace dtplan::analysis::ddl {
namespace {

using enum sql::TokenKind;

struct Column {
  std::string text;
  bool has_clauses = false;
};

// A column's definition without its default and constraints, which a dynamic table does not accept. Null if they are
// mixed in with clauses that must be kept, as in `COMMENT 'x' NOT NULL`.
std::optional<Column> column_in(const Words& words, std::size_t first, std::size_t end) {
  const auto constrains = [&](std::size_t at) {
    return words.is(at, {"NOT", "NULL", "DEFAULT", "AUTOINCREMENT", "IDENTITY", "CONSTRAINT", "PRIMARY", "UNIQUE",
                         "FOREIGN", "REFERENCES", "CHECK", "AS"});
  };
  const auto is_carried = [&](std::size_t at) {
    return words.is(at, {"MASKING", "PROJECTION", "TAG", "COMMENT"}) ||
           (words[at].kind == WITH && !words.is(at + 1, {"TIME", "LOCAL"}));
  };
  std::size_t at = first + 1;
  while (at < end && !constrains(at) && !is_carried(at)) at = words.next(at);
  Column column{std::string(words.text(first, at)), Words(words.text(first, at)).has({"COLLATE"})};
  for (; at < end && !is_carried(at); at = words.next(at)) {
    if (words.is(at, {"COLLATE"})) return std::nullopt;
  }
  if (at < end) column = {fmt("{} {}", column.text, words.text(at, end)), true};
  for (; at < end; at = words.next(at)) {
    if (constrains(at)) return std::nullopt;
  }
  return column;
}

// The end of the option at `at`, or null if a dynamic table does not take it.
std::optional<std::size_t> end_of_option(const Words& words, std::size_t at) {
  if (words[at].kind == WITH) ++at;
  if (words.is(at, {"COMMENT", "DATA_RETENTION_TIME_IN_DAYS", "MAX_DATA_EXTENSION_TIME_IN_DAYS"}))
    return at + (words[at + 1].kind == EQ ? 3 : 2);
  if (words.is(at, {"CLUSTER", "ROW", "TAG"})) {
    while (at < words.size() && words[at].kind != LPAREN) ++at;
    return words.next(at);
  }
  if (!words.is(at, {"AGGREGATION"})) return std::nullopt;
  at = words.after_name(at + 2);
  return words.is(at, {"ENTITY"}) ? words.next(at + 2) : at;
}

}  // namespace

std::expected<TableClauses, std::string> clauses_of(std::string_view head, const std::vector<std::string>& columns) {
  const Words words(head);
  std::size_t at = 0;
  while (at < words.size() && words[at].kind != TABLE) ++at;
  at = words.after_name(words.is(at + 1, {"IF"}) ? at + 4 : at + 1);

  TableClauses clauses;
  std::map<std::string, Column> declared;
  bool carries = false;
  while (at < words.size() && words[at].kind != AS && words[at].kind != SEMICOLON) {
    if (words[at].kind == LPAREN) {
      const std::size_t close = words.next(at) - 1;
      for (std::size_t first = at + 1; first < close; first = at + 1) {
        for (at = first; at < close && words[at].kind != COMMA;) at = words.next(at);
        if (words.is(first, {"CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK"})) continue;
        const auto column = column_in(words, first, at);
        if (!column) return std::unexpected(fmt("the clauses of the column {}", words.text(first, first + 1)));
        carries |= column->has_clauses;
        declared[fold_identifier(words.text(first, first + 1))] = *column;
      }
      at = close + 1;
    } else if (words.is(at, {"CHANGE_TRACKING"}) || (words[at].kind == COPY && words.is(at + 1, {"GRANTS"}))) {
      at += words[at].kind == COPY ? 2 : 3;
    } else if (const auto end = end_of_option(words, at)) {
      clauses.options += fmt("\n  {}", words.text(at, *end));
      at = *end;
    } else {
      return std::unexpected(fmt("the clause that starts with `{}`", words.text(at, at + 2)));
    }
  }
  if (!carries && clauses.options.empty()) return clauses;
  for (const std::string& name : columns) {
    if (declared.contains(name)) clauses.columns.push_back(declared[name].text);
  }
  if (clauses.columns.size() != declared.size() || declared.size() != columns.size())
    return std::unexpected("columns that its policies, tags, comments or clustering may need");
  return clauses;
}

}  // namespace dtplan::analysis::ddl

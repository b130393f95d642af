#include "change/rename/inert.h"

#include <algorithm>
#include <ranges>

#include "analysis/names/words.h"
#include "base/masking.h"
#include "base/text.h"
#include "project/files/paths.h"

namespace dtplan::change::renaming {

using analysis::names::has_word;

bool is_sql_file(std::string_view path) { return has_word("sql ddl dml j2 jinja jinja2", project::extension_of(path)); }

InertText::InertText(const SourceFile& file) : text_(is_sql_file(file.path()) ? masked(file.text()) : file.text()) {
  if (is_sql_file(file.path())) {
    read_sql(text_, false);
  } else {
    read_code(text_, project::extension_of(file.path()));
  }
}

bool InertText::holds(Span word) const {
  const auto part = parts_.upper_bound(word.begin);
  return part != parts_.end() && part->second <= word.begin;
}

void InertText::add(std::string_view part) {
  const auto begin = static_cast<std::size_t>(part.data() - text_.data());
  if (!trim(part).empty()) parts_[begin + part.size()] = begin;
}

void InertText::read_sql(std::string_view text, bool is_body) {
  const std::vector<sql::Token> tokens = sql::tokens_of(text);
  std::size_t end = 0;
  std::size_t first = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    add(text.substr(end, tokens[at].begin - end));
    end = tokens[at].end;
    if (tokens[at].in(text) != ";" && at + 1 < tokens.size()) continue;
    read_statement(text, Tokens(tokens).subspan(first, at + 1 - first), is_body);
    first = at + 1;
  }
  add(text.substr(end));
}

void InertText::read_statement(std::string_view text, Tokens tokens, bool is_body) {
  const auto word = [&](std::size_t at) { return at < tokens.size() ? tokens[at].in(text) : std::string_view(); };
  const auto is = [&](std::size_t at, std::initializer_list<std::string_view> choices) {
    return std::ranges::any_of(choices, [&](std::string_view one) { return equal_ignoring_case(word(at), one); });
  };
  const bool only_shows = !is_body && is(0, {"SELECT"}) && std::ranges::none_of(tokens, [&](const sql::Token& token) {
    return equal_ignoring_case(token.in(text), "INTO") || token.in(text) == "->>";
  });
  std::string_view language = "SQL";
  bool is_head = false;  // between CREATE FUNCTION or PROCEDURE and its body
  int depth = 0;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const std::string_view here = word(at);
    depth += here == "(" ? 1 : here == ")" ? -1 : 0;
    if (is(0, {"CREATE"}) && at <= 5 && is(at, {"FUNCTION", "PROCEDURE"})) is_head = true;
    if (is_head && depth == 0 && is(at - 1, {"LANGUAGE"})) language = here;
    const bool starts_body = is_head && depth == 0 && is(at - 1, {"AS"});
    if (starts_body) is_head = false;
    if (here.starts_with("$$") && here.size() >= 4 && here.ends_with("$$") &&
        (starts_body || is(at - 1, {"IMMEDIATE"}))) {
      const std::string_view body = here.substr(2, here.size() - 4);
      if (equal_ignoring_case(language, "SQL")) {
        read_sql(body, true);
      } else {
        read_code(body, language);
      }
    } else if (here.starts_with('@') && here.contains('/')) {
      add(here.substr(here.find('/')));
    } else if (here.starts_with('\'')) {
      const bool is_comment = is(at - 1, {"COMMENT", "IS"}) || (is(at - 1, {"="}) && is(at - 2, {"COMMENT"}));
      const bool is_logged = is(at - 1, {"("}) && upper(word(at - 2)).starts_with("SYSTEM$LOG_");
      const bool is_label =
          only_shows && depth == 0 && is(at - 1, {"SELECT", ","}) && is(at + 1, {"AS", ",", ";", "FROM", ""});
      if (is_comment || is_logged || is_label) add(here);
    } else if (tokens[at].is_word) {
      const bool is_declared = is_head && depth == 1 && is(at - 1, {"(", ","});
      // `:name` is a variable, except in an object such as `{'key':name}`, where it may be a column.
      const bool is_variable =
          is(at - 1, {":"}) && tokens[at - 1].end == tokens[at].begin && !word(at - 2).ends_with('\'');
      if (is_declared || is_variable) add(here);
    }
  }
}

// Only whole-line comments are recognized, since strings in other languages are not scanned. Such a line may really be
// inside a multi-line string, so it does not count if it could close that string or interpolate a value.
void InertText::read_code(std::string_view text, std::string_view language) {
  const bool has_hash = has_word("py python sh ps1 tf tfvars hcl yml yaml toml lkml", language);
  const bool has_slashes = has_word("js javascript ts java scala tf tfvars hcl", language);
  const bool is_shell = has_word("sh ps1", language);  // where dashes start an option
  for (const auto part : text | std::views::split('\n')) {
    const std::string_view line = trim(std::string_view(part));
    if (line.contains(R"(""")") || line.contains("'''") || line.contains("${") || (has_slashes && line.contains('`')))
      continue;
    if ((has_hash && line.starts_with('#')) || (has_slashes && line.starts_with("//")) ||
        (!is_shell && line.starts_with("-- ") && line.find_first_of("{\"'") == line.npos))
      add(line);
  }
}

}  // namespace dtplan::change::renaming

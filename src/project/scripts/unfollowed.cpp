#include "project/scripts/unfollowed.h"

#include <algorithm>

#include "base/text.h"
#include "project/sql_text.h"

namespace dtplan::project {
namespace {

constexpr std::size_t longest_name = 1024;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view other) { return equal_ignoring_case(word, other); });
}

// One part of a name. Empty if the program fills it in at run time, as in `{schema}` or `$DB`.
std::string part_of_name(std::string written) {
  std::erase(written, '\\');
  const bool is_quoted = written.size() > 2 && written.front() == '"' && written.find('"', 1) != std::string::npos;
  if (is_quoted) written.resize(written.find('"', 1) + 1);
  while (!is_quoted && (written.ends_with('"') || written.ends_with('\''))) written.pop_back();
  const bool is_plain =
      !written.starts_with('$') && std::ranges::all_of(written, [](char c) { return is_word_part(c) || c == '$'; });
  return is_plain || (is_quoted && !written.contains('{')) ? fold_identifier(written) : "";
}

Name name_at(std::string_view text) {
  text = trim(text.substr(0, longest_name));
  for (const std::string_view opening : {"IDENTIFIER('", "IDENTIFIER(''"}) {
    const std::string_view rest = text.substr(std::min(opening.size(), text.size()));
    if (equal_ignoring_case(text.substr(0, opening.size()), opening) && !rest.starts_with('\'')) text = rest;
  }
  std::vector<std::string> parts(1);
  int braces = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    braces += c == '{' ? 1 : c == '}' ? -1 : 0;
    if (c == '"') quoted = parts.back().empty() || parts.back() == "\\";
    const bool is_escape = c == '\\' && !text.substr(i + 1).starts_with('"');
    if (braces <= 0 && !quoted && (is_space(c) || is_escape || std::string_view("();,`").contains(c))) break;
    if (braces <= 0 && !quoted && c == '.') {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  const auto from_end = [&](std::size_t n) { return n <= parts.size() ? part_of_name(parts[parts.size() - n]) : ""; };
  return {from_end(3), from_end(2), from_end(1)};
}

// The name in the text after CREATE. Empty unless it creates a table, view or stream that is not temporary.
Name created_name(std::string_view rest) {
  const auto take = [&](std::initializer_list<std::string_view> words) {
    while (!rest.empty() && is_space(rest.front())) rest.remove_prefix(1);
    const std::string_view word = word_at(rest, 0);
    const bool found = is_one_of(word, words);
    if (found) rest.remove_prefix(word.size());
    return found;
  };
  while (take({"or", "replace", "alter", "transient", "secure", "recursive", "dynamic", "materialized", "external",
               "hybrid", "iceberg"})) {
  }
  if (!take({"table", "view", "stream"})) return {};
  while (take({"if", "not", "exists"})) {
  }
  return name_at(rest);
}

// The name in a Snowpark call's first argument, as in `save_as_table("db.s.t")`.
Name saved_name(std::string_view rest) {
  const std::size_t quote = rest.substr(0, 64).find_first_of("\"',)");
  if (!rest.starts_with('(') || quote == rest.npos || rest[quote] == ',' || rest[quote] == ')') return {};
  return name_at(rest.substr(quote + 1));
}

std::vector<Outside::Unfollowed> created_from(const MappedText& mapped, std::size_t start) {
  const std::string text = without_comments(mapped.text());
  std::vector<Outside::Unfollowed> found;
  for (std::size_t at = start; at < text.size(); ++at) {
    const std::string_view word = word_at(text, at);
    const std::string_view rest = std::string_view(text).substr(at + word.size());
    const bool saves = is_one_of(word, {"create_or_replace_view", "create_or_replace_dynamic_table", "save_as_table",
                                        "createOrReplaceView", "createOrReplaceDynamicTable", "saveAsTable"});
    Name name = saves ? saved_name(rest) : is_one_of(word, {"create", "define"}) ? created_name(rest) : Name();
    if (const Span span = name.object.empty() ? Span() : mapped.span(at, at + word.size()))
      found.push_back({std::move(name), fmt("{}:{}", span.file->path(), span.file->position(span.begin).line)});
    at += word.size();
  }
  return found;
}

// The length of the comment that `text` starts with, or 0.
std::size_t comment_length(std::string_view text, bool starts_line) {
  const auto through = [&](std::string_view end) { return std::min(text.find(end, 2), text.size() - 2) + 2; };
  if (text.starts_with("{#")) return through("#}");
  if (!starts_line) return 0;
  if (text.starts_with("/*")) return through("*/");
  // A line of a shell command that starts with an option, such as --query, is not a SQL comment.
  const bool dashes = text.starts_with("--") && !is_one_of(word_at(text, 2), {"query", "execute", "command", "sql"});
  if (!dashes && !text.starts_with("//") && !text.starts_with('#')) return 0;
  return std::min(text.find_first_of("\r\n"), text.size());
}

}  // namespace

std::string without_comments(std::string_view text) {
  std::string result(text);
  bool starts_line = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_space(text[at])) {
      starts_line = starts_line || text[at] == '\n' || text[at] == '\r';
    } else if (const std::size_t length = comment_length(text.substr(at), starts_line)) {
      result.replace(at, length, length, ' ');
      at += length - 1;
    } else {
      starts_line = false;
    }
  }
  return result;
}

std::vector<Outside::Unfollowed> relations_created_in(const MappedText& text) { return created_from(text, 0); }

std::vector<Outside::Unfollowed> relations_created_within(const MappedText& script) {
  const std::string_view text = script.text();
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t begin = at;
    while (at < text.size() && is_word_part(text[at])) ++at;
    const std::size_t length = at - begin;
    if (length != 4 && length != 5 && length != 9) continue;
    if (is_one_of(text.substr(begin, length), {"task", "alert", "begin", "immediate", "procedure"}))
      return created_from(script, begin);
  }
  return {};
}

}  // namespace dtplan::project

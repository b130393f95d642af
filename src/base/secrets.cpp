#include "base/secrets.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.h"

namespace dtplan {
namespace {

enum class Hide { anything_suspicious, sql_options };

using Range = std::pair<std::size_t, std::size_t>;

// How far to look around a key. The limit keeps the time linear in a text with many keys.
constexpr std::size_t longest_look = 1024;

// This list is shorter than the one for template variables, because SQL has harmless columns such as `is_private`.
bool is_key_of_secret(std::string_view key, Hide hide) {
  const std::string name = upper(key);
  const auto words = {"SECRET",     "SECRET_KEY",  "SECRET_STRING", "PASSWORD",   "PASSPHRASE", "TOKEN",
                      "MASTER_KEY", "PRIVATE_KEY", "API_KEY",       "ACCESS_KEY", "KEY_ID"};
  return std::ranges::any_of(
      words, [&](const char* word) { return hide == Hide::sql_options ? name.ends_with(word) : name.contains(word); });
}

// The closing quote of a SQL string. A quote that a letter follows is taken to be part of the secret.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  for (; (at = text.find_first_of("'\\", at)) < text.size() - 1; at += 2) {
    if (text[at] == '\'' && text[at + 1] != '\'' && !is_word_part(text[at + 1])) return at;
  }
  return at == text.size() - 1 && text[at] == '\'' ? at : text.size();
}

// Finds the closing quote by what follows it: a space, a closing bracket, `,` or `;`. Counting quotes would not work,
// since they may be doubled or escaped, as when the whole statement is inside a string.
std::size_t end_of_quoted(std::string_view text, std::size_t from, char quote) {
  for (std::size_t at = text.find(quote, from); at != std::string_view::npos; at = text.find(quote, at + 1)) {
    const std::size_t after = text.find_first_not_of(quote, at);
    if (after == std::string_view::npos || std::string_view(" \t\r\n),;}]").contains(text[after])) return at;
  }
  return text.size();
}

// A column may have a secret's name, so a value that could be another column is hidden only after one of these keys.
bool is_never_a_column(std::string_view key, Hide hide) {
  const std::string name = upper(key);
  return std::ranges::contains(std::array{"AWS_SECRET_KEY", "AWS_TOKEN", "AZURE_SAS_TOKEN", "SIG", "SIGNATURE"},
                               name) ||
         (name == "MASTER_KEY" && hide == Hide::anything_suspicious);
}

// Where the value starts, after the sign and any comments.
std::size_t start_of_value(std::string_view text, std::size_t sign) {
  std::size_t at = text.find_first_not_of(" \t\r\n=>:\\", sign);
  while (at < text.size() && is_space(text[at - 1]) && (text.substr(at, 2) == "--" || text.substr(at, 2) == "/*")) {
    const std::string_view closing = text[at] == '-' ? "\n" : "*/";
    const std::size_t length = text.substr(at, longest_look).find(closing, 2);
    if (length == std::string_view::npos) break;
    at = text.find_first_not_of(" \t\r\n", at + length + closing.size());
  }
  return at;
}

// Whether the quote ends a string that holds the key, as in `'?token=' || id`.
bool closes_string(std::string_view text, std::size_t key_end, std::size_t quote) {
  if (quote + 1 < text.size() && !std::string_view(" \t\r\n,)|;").contains(text[quote + 1])) return false;
  std::string_view line = text.substr(0, key_end).substr(key_end - std::min(key_end, longest_look));
  line.remove_prefix(line.rfind('\n') + 1);
  // An apostrophe, as in a comment's "don't", opens no string.
  const std::size_t last = line.rfind('\'');
  return std::ranges::count(line, '\'') % 2 == 1 && (last == 0 || !is_word_part(line[last - 1])) &&
         !text.substr(key_end, quote - key_end).contains('\'');
}

// Whether a name in double quotes goes on, as in `"b".password` or `"NEW" || x`.
bool starts_expression(std::string_view text, std::size_t quote) {
  const std::string_view rest = text.substr(quote + 1, longest_look);
  const std::size_t closing = rest.find('"');
  return closing != std::string_view::npos && rest.find_first_of(".|:", closing) == closing + 1;
}

// The bytes of the value that follows the key which ends at `from`; none if no value does.
Range value_after(std::string_view text, std::size_t from, std::string_view key, Hide hide) {
  const bool is_sql = hide == Hide::sql_options;
  const std::size_t sign = text.find_first_not_of(is_sql ? " \t\r\n" : " \t\r\n'\"", from);
  if (sign == std::string_view::npos || (text[sign] != '=' && (is_sql || text[sign] != ':'))) return {from, from};
  const std::size_t opening = start_of_value(text, sign);
  if (opening == std::string_view::npos) return {from, from};
  if (text.substr(opening).starts_with("$$")) return {opening + 2, std::min(text.find("$$", opening + 2), text.size())};
  const char quote = text[opening];
  const bool hides_double_quoted = !is_sql || is_never_a_column(key, hide) ||
                                   (equal_ignoring_case(key, "PASSWORD") && !starts_expression(text, opening));
  if (quote == '\'' || (quote == '"' && hides_double_quoted) || (quote == '$' && !is_sql)) {
    const std::size_t begin = std::min(text.find_first_not_of(quote, opening), text.size());
    const bool is_empty =
        quote != '$' && (begin - opening) % 2 == 0 && text.find_first_of(" \t\r\n),;", begin) == begin;
    const bool is_plain = quote == '\'' && begin == opening + 1 && text[opening - 1] != '\\';
    if (is_empty || (is_plain && closes_string(text, from, opening))) return {begin, begin};
    return {begin, is_plain ? end_of_string(text, begin) : end_of_quoted(text, begin, quote)};
  }
  if (!is_never_a_column(key, hide)) return {opening, opening};
  return {opening, std::min(text.find_first_of(" \t\r\n)'\"", opening), text.size())};
}

// It goes by the text, not by tokens, since a statement may be quoted inside an error message or another string.
std::vector<Range> find_secrets(std::string_view text, Hide hide) {
  std::vector<Range> secrets;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    while (at < text.size() && is_word_part(text[at])) ++at;
    if (at == start) ++at;
    const std::string_view key = text.substr(start, at - start);
    const bool signs_url = start > 0 && std::string_view("?&-").contains(text[start - 1]) &&
                           (equal_ignoring_case(key, "sig") || equal_ignoring_case(key, "signature"));
    if (!signs_url && !is_key_of_secret(key, hide)) continue;
    const Range value = value_after(text, at, key, hide);
    if (value.first < value.second) secrets.push_back(value);
    at = value.second;
  }
  return secrets;
}

}  // namespace

std::string without_secrets(std::string_view line) {
  std::string shown(line);
  for (const auto& [begin, end] : find_secrets(line, Hide::anything_suspicious)) {
    for (std::size_t at = begin; at < end; ++at) shown[at] = line[at] == '\n' || line[at] == '\r' ? line[at] : '*';
  }
  return shown;
}

std::string without_credentials(std::string_view text) {
  if (!text.contains('=')) return std::string(text);  // as most cells of an export have none
  std::string shown;
  std::size_t copied = 0;
  for (const auto& [begin, end] : find_secrets(text, Hide::sql_options)) {
    shown.append(text, copied, begin - copied).append("***");
    copied = end;
  }
  return shown.append(text, copied);
}

}  // namespace dtplan

#include "base/secrets.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace dtplan {
namespace {

// Fewer words than for a template's variables, since in SQL a column may well be `is_private`.
bool is_key_of_secret(std::string_view key) {
  const std::string name = upper(key);
  const auto words = {"SECRET",      "PASSWORD", "PASSPHRASE", "TOKEN", "MASTER_KEY",
                      "PRIVATE_KEY", "API_KEY",  "ACCESS_KEY", "KEY_ID"};
  return std::ranges::any_of(words, [&](const char* word) { return name.contains(word); });
}

// A quote may be doubled or escaped, also because the whole statement is in quotes, so only what follows tells the end.
std::size_t end_of_quoted(std::string_view text, std::size_t from, char quote) {
  for (std::size_t at = text.find(quote, from); at != std::string_view::npos; at = text.find(quote, at + 1)) {
    const std::size_t after = text.find_first_not_of(quote, at);
    if (after == std::string_view::npos || std::string_view(" \t\r\n),;}]").contains(text[after])) return at;
  }
  return text.size();
}

// The bytes of the value that follows the key which ends at `from`; none if no value does.
std::pair<std::size_t, std::size_t> value_after(std::string_view text, std::size_t from, std::string_view key) {
  const std::size_t sign = text.find_first_not_of(" \t\r\n'\"", from);
  if (sign == std::string_view::npos || (text[sign] != '=' && text[sign] != ':')) return {from, from};
  const std::size_t opening = text.find_first_not_of(" \t\r\n=>:\\", sign);
  if (opening == std::string_view::npos) return {from, from};
  if (std::string_view("'\"$").contains(text[opening])) {
    const std::size_t begin = std::min(text.find_first_not_of(text[opening], opening), text.size());
    return {begin, end_of_quoted(text, begin, text[opening])};
  }
  // A column may be called token, so a value with no quotes is hidden only after a key that is surely for a secret.
  const bool is_sure = std::ranges::contains(
      std::array{"AWS_SECRET_KEY", "AWS_TOKEN", "AZURE_SAS_TOKEN", "MASTER_KEY", "SIG", "SIGNATURE"}, upper(key));
  return {opening, is_sure ? std::min(text.find_first_of(" \t\r\n)'\"", opening), text.size()) : opening};
}

}  // namespace

std::string without_secrets(std::string_view line) {
  std::string shown(line);
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t start = at;
    while (at < line.size() && is_word_part(line[at])) ++at;
    if (at == start) ++at;
    const std::string_view key = line.substr(start, at - start);
    const bool signs_url = start > 0 && std::string_view("?&-").contains(line[start - 1]) &&
                           (equal_ignoring_case(key, "sig") || equal_ignoring_case(key, "signature"));
    if (!signs_url && !is_key_of_secret(key)) continue;
    const auto [begin, end] = value_after(line, at, key);
    for (at = begin; at < end; ++at) shown[at] = line[at] == '\n' || line[at] == '\r' ? line[at] : '*';
  }
  return shown;
}

}  // namespace dtplan

#include "base/secrets.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan {
namespace {

bool suggests_secret(std::string_view key) {
  const std::string name = upper(key);
  const auto words = {"SECRET",      "PASSWORD", "PASSPHRASE", "TOKEN", "MASTER_KEY",
                      "PRIVATE_KEY", "API_KEY",  "ACCESS_KEY", "KEY_ID"};
  return std::ranges::any_of(words, [&](const char* word) { return name.contains(word); });
}

bool is_key_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

}  // namespace

std::string without_secrets(std::string_view line) {
  std::string shown(line);
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t start = at;
    while (at < line.size() && is_key_character(line[at])) ++at;
    if (at == start) ++at;
    if (!suggests_secret(line.substr(start, at - start))) continue;
    const std::size_t sign = line.find_first_not_of(" \t'\"", at);
    if (sign == std::string_view::npos || (line[sign] != '=' && line[sign] != ':')) continue;
    const std::size_t opening = line.find_first_not_of(" \t=>:\\", sign);
    if (opening == std::string_view::npos || !std::string_view("'\"$").contains(line[opening])) continue;
    const char quote = line[opening];
    for (at = line.find_first_not_of(quote, opening); at < line.size() && (line[at] != quote || line[at - 1] == '\\');
         ++at)
      shown[at] = '*';
  }
  return shown;
}

}  // namespace dtplan

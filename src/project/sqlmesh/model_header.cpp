#include "project/sqlmesh/model_header.h"

#include <algorithm>

#include "base/text.h"
#include "project/sql_text.h"

namespace dtplan::project::sqlmesh {

std::optional<std::size_t> header_start(std::string_view text) {
  const std::size_t word = skip_blanks(text, 0);
  if (!equal_ignoring_case(word_at(text, word), "model")) return std::nullopt;
  const std::size_t open = skip_blanks(text, word + 5);
  return text.substr(open).starts_with('(') ? std::optional(open) : std::nullopt;
}

std::size_t find_outside(std::string_view text, std::size_t at, std::string_view stops) {
  for (int depth = 0; (at = skip_blanks(text, at)) < text.size(); ++at) {
    const char c = text[at];
    if (depth == 0 && stops.contains(c)) return at;
    if (c == '(' || c == '[') ++depth;
    if (c == ')' || c == ']') --depth;
    if (c != '\'' && c != '"') continue;
    for (++at; at < text.size() && text[at] != c;) at += text[at] == '\\' ? 2 : 1;
  }
  return text.size();
}

Properties properties_at(std::string_view text, std::size_t open) {
  Properties properties;
  for (std::size_t at = open; at < text.size() && text[at] != ')';) {
    const std::size_t begin = skip_blanks(text, at + 1);
    at = find_outside(text, begin, ",)");
    const std::size_t quote = text.substr(begin).starts_with('\'') || text.substr(begin).starts_with('"') ? 1 : 0;
    const std::string_view key = word_at(text, begin + quote);
    std::size_t value = skip_blanks(text, begin + key.size() + 2 * quote);
    if (text.substr(value).starts_with('=')) value = skip_blanks(text, value + 1);
    std::size_t end = value;  // before any comment that follows the value
    for (std::size_t next = value; next < at; next = skip_blanks(text, end)) {
      end = (text[next] == '\'' ? std::min(text.find('\'', next + 1), at - 1) : next) + 1;
    }
    if (!key.empty() && value < at) properties[lower(key)] = {begin, value, end};
  }
  return properties;
}

}  // namespace dtplan::project::sqlmesh

#include "base/name.h"

#include <algorithm>

#include "base/placeholder.h"
#include "base/text.h"

namespace dtplan {
namespace {

bool needs_quotes(std::string_view stored) {
  if (stored.empty() || is_digit(stored.front()) || stored.front() == '$') return true;
  while (!stored.empty()) {
    const char c = stored.front();
    const std::size_t placeholder = c == '{' ? placeholder_length(stored) : 0;
    if (placeholder == 0 && (c < 'A' || c > 'Z') && !is_digit(c) && c != '_' && c != '$') return true;
    stored.remove_prefix(std::max<std::size_t>(placeholder, 1));
  }
  return false;
}

}  // namespace

std::string Name::text() const {
  std::string result;
  if (!database.empty()) result = quote_identifier(database) + (schema.empty() ? ".." : ".");
  if (!schema.empty()) result += quote_identifier(schema) + ".";
  return result + quote_identifier(object);
}

bool Name::ends_with(const Name& typed) const {
  const auto fits = [](std::string_view own, std::string_view given) {
    return given.empty() || equal_ignoring_case(own, given);
  };
  return equal_ignoring_case(object, typed.object) && fits(schema, typed.schema) && fits(database, typed.database);
}

std::string fold_identifier(std::string_view written) {
  if (written.size() >= 2 && written.front() == '"' && written.back() == '"') {
    std::string stored;
    for (std::size_t i = 1; i + 1 < written.size(); i += written[i] == '"' ? 2 : 1) stored += written[i];
    return stored;
  }
  std::string stored(written);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (stored[i] == '{') i += std::max<std::size_t>(placeholder_length(written.substr(i)), 1) - 1;
    stored[i] = upper(stored[i]);
  }
  return stored;
}

std::string quote_identifier(std::string_view stored) {
  if (!needs_quotes(stored)) return std::string(stored);
  std::string quoted = "\"";
  for (const char c : stored) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::vector<std::string> split_name(std::string_view written) {
  std::vector<std::string> parts;
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t i = 0; i <= written.size(); ++i) {
    if (i == written.size() || (written[i] == '.' && !quoted)) {
      parts.push_back(fold_identifier(trim(written.substr(start, i - start))));
      start = i + 1;
    } else if (written[i] == '"') {
      quoted = !quoted;
    } else if (const auto length = placeholder_length(written.substr(i))) {
      i += length - 1;
    }
  }
  return parts;
}

std::optional<Name> name_from_parts(std::vector<std::string> parts) {
  if (parts.empty() || parts.size() > 3 || parts.front().empty() || parts.back().empty()) return std::nullopt;
  Name name{.object = std::move(parts.back())};
  if (parts.size() >= 2) name.schema = std::move(parts[parts.size() - 2]);
  if (parts.size() == 3) {
    name.database = std::move(parts.front());
    if (name.schema.empty()) name.schema = "PUBLIC";
  }
  return name;
}

std::optional<Name> parse_name(std::string_view written) { return name_from_parts(split_name(written)); }

}  // namespace dtplan

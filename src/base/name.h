#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtplan {

// An object's name as Snowflake stores it: upper case unless it was quoted. An empty part is not known.
struct Name {
  std::string database;
  std::string schema;
  std::string object;

  auto operator<=>(const Name&) const = default;

  // As qualified as is known, and quoted where it must be: SHOP.MARTS."Daily Sales".
  std::string text() const;

  // Whether a name that a user typed, in any letter case, is this name or a tail of it.
  bool ends_with(const Name& typed) const;
};

// One identifier as written, quoted or not, in its stored form. Placeholders keep their case.
std::string fold_identifier(std::string_view written);

// A stored identifier as it must be written.
std::string quote_identifier(std::string_view stored);

// The folded parts of `a."b.c".d`. The middle of `a..d` is empty.
std::vector<std::string> split_name(std::string_view written);

// Null unless there are one to three parts.
std::optional<Name> parse_name(std::string_view written);
std::optional<Name> name_from_parts(std::vector<std::string> parts);

}  // namespace dtplan

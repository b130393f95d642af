#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace dtplan::project::sqlmesh {

// Offsets in a model's text.
struct Property {
  std::size_t begin = 0;  // of the key
  std::size_t value = 0;
  std::size_t end = 0;
};
using Properties = std::map<std::string, Property>;  // by lower-case key

// Where the bracket of `MODEL (` is, if the text starts with one.
std::optional<std::size_t> header_start(std::string_view text);

// The offset of the first of `stops` from `at` that is outside brackets, strings and comments, or the text's size.
std::size_t find_outside(std::string_view text, std::size_t at, std::string_view stops);

// The `key value` or `key = value` pairs in the bracket that opens at `open`.
Properties properties_at(std::string_view text, std::size_t open);

}  // namespace dtplan::project::sqlmesh

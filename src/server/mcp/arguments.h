#pragma once

#include <span>
#include <vector>

#include "server/rpc/message.h"

// A tool's arguments: each is described once, for the schema and for the check against it.
namespace dtplan::server::mcp {

struct Parameter {
  enum class Type { text, texts, flag, number };

  std::string name;
  Type type = Type::text;
  std::string description;
  bool required = false;
  std::vector<std::string> choices;
  std::size_t least = 1;
};

Json input_schema(std::span<const Parameter> parameters);

// The arguments as an object, without those that are null. Throws Error for one that is unknown, missing or wrong.
Json checked_arguments(const Json& given, std::span<const Parameter> parameters);

// "did you mean X?", or else all the names.
std::string near_names(std::string_view word, std::span<const std::string> names);

}  // namespace dtplan::server::mcp

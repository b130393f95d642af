#include "server/mcp/arguments.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::server::mcp {
namespace {

using ValueType = Parameter::Type;

Json value_schema(const Parameter& parameter) {
  if (parameter.type == ValueType::texts) return {{"type", "array"}, {"items", {{"type", "string"}}}};
  if (parameter.type == ValueType::flag) return {{"type", "boolean"}};
  if (parameter.type == ValueType::number) return {{"type", "integer"}, {"minimum", parameter.least}};
  if (parameter.choices.empty()) return {{"type", "string"}};
  return {{"type", "string"}, {"enum", parameter.choices}};
}

void require_fit(const Json& value, const Parameter& parameter) {
  const auto require = [&](bool fits, std::string_view wanted) {
    if (!fits) throw Error(fmt("`{}` must be {}", parameter.name, wanted));
  };
  if (parameter.type == ValueType::texts) {
    require(value.is_array() && std::ranges::all_of(value, &Json::is_string), "a list of strings");
  } else if (parameter.type == ValueType::flag) {
    require(value.is_boolean(), "true or false");
  } else if (parameter.type == ValueType::number) {
    require(value.is_number_unsigned() && value.get<std::size_t>() >= parameter.least,
            fmt("a whole number, at least {}", parameter.least));
  } else {
    require(value.is_string(), "a string");
    require(parameter.choices.empty() || std::ranges::contains(parameter.choices, value.get<std::string>()),
            "one of " + join(parameter.choices, ", "));
  }
}

}  // namespace

Json input_schema(std::span<const Parameter> parameters) {
  Json schema = {{"type", "object"}, {"additionalProperties", false}};
  for (const Parameter& parameter : parameters) {
    Json& property = schema["properties"][parameter.name] = value_schema(parameter);
    property["description"] = parameter.description;
    if (parameter.required) schema["required"].push_back(parameter.name);
  }
  return schema;
}

Json checked_arguments(const Json& given, std::span<const Parameter> parameters) {
  if (!given.is_null() && !given.is_object()) throw Error("`arguments` must be an object");
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  for (const auto& entry : given.items()) {
    if (!std::ranges::contains(names, entry.key()))
      throw Error(fmt("there is no argument `{}`; {}", entry.key(), near_names(entry.key(), names)));
  }
  Json checked = Json::object();
  for (const Parameter& parameter : parameters) {
    const Json& value = member(given, {parameter.name});
    if (value.is_null() && parameter.required)
      throw Error(fmt("`{}` is missing: {}", parameter.name, parameter.description));
    if (value.is_null()) continue;
    require_fit(value, parameter);
    checked[parameter.name] = value;
  }
  return checked;
}

std::string near_names(std::string_view word, std::span<const std::string> names) {
  const auto near = nearest(word, names);
  return near.empty() ? "the choices are " + join(names, ", ") : fmt("did you mean {}?", near.front());
}

}  // namespace dtplan::server::mcp

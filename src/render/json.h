#pragma once

#include <concepts>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "cost/range.h"
#include "render/json_output.h"

// Helpers that turn dtplan's values into nlohmann/json's.
namespace dtplan::render {

// Ten significant digits. A whole number, or one of a billion or more, has no decimal point.
Json rounded_json(double number);
Json rounded_json(const cost::Range& range);

// Rounds numbers and ranges. An empty optional is null.
template <typename T>
Json json_of(T&& value) {
  using Value = std::remove_cvref_t<T>;
  if constexpr (std::floating_point<Value> || std::same_as<Value, cost::Range>) {
    return rounded_json(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? json_of(*value) : Json();
  } else {
    return Json(std::forward<T>(value));
  }
}

template <typename T>
Json null_unless(bool known, const T& value) {
  return known ? json_of(value) : Json();
}

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

// These two keep every digit.
template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json range_json(const cost::Range& range) {
  return {{"low", range.low}, {"expected", range.expected}, {"high", range.high}};
}

struct JsonField {
  template <typename T>
  JsonField(std::string_view key, T&& content) : name(key), value(json_of(std::forward<T>(content))) {}

  std::string_view name;
  mutable Json value;  // so that it can be moved out of an initializer list
};

using JsonFields = std::initializer_list<JsonField>;

// Faster than Json's own braces and operator[], which copy values and search for each name. Each name must be new.
Json object_of(JsonFields fields);
void add_fields(Json& object, JsonFields fields);

template <typename Items, typename Convert>
Json array_of(const Items& items, const Convert& convert) {
  Json::array_t array;
  array.reserve(std::size(items));
  for (const auto& item : items) array.push_back(json_of(std::invoke(convert, item)));
  return array;
}

// Bytes that are not UTF-8 become U+FFFD.
std::string dumped(const Json& value, bool indented);

// Indented, with a final line end.
std::string to_text(const Json& document);

}  // namespace dtplan::render

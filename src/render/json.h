#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

#include "render/json_parts.h"

// For the small outputs, which are easier to put together as a document than to write in order.
namespace dtplan::render {

using Json = nlohmann::ordered_json;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

inline Json range_json(const cost::Range& range) {
  return {{"low", range.low}, {"expected", range.expected}, {"high", range.high}};
}

Json document_of(const std::function<void(JsonWriter&)>& write);
void add_place(Json& object, const Span& span);
Json to_json(const model::Reason& reason);
Json to_json(std::span<const Label> labels);
Json to_json(std::span<const Finding> findings);
Json to_json(const analysis::Coverage& coverage);

// Indented, with a final line end.
std::string to_text(const Json& document);

}  // namespace dtplan::render

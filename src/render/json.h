#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

#include "analysis/analysis.h"

// The pieces that the JSON outputs share.
namespace dtplan::render {

using Json = nlohmann::ordered_json;

inline constexpr int schema_version = 1;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

void add_place(Json& object, const Span& span);
Json to_json(const model::Reason& reason);
Json to_json(std::span<const Label> labels);
Json to_json(std::span<const Finding> findings);
Json to_json(const analysis::Coverage& coverage);
Json to_json(std::span<const analysis::ProjectSummary> projects);

// Indented, with a final line end.
std::string to_text(const Json& document);

}  // namespace dtplan::render

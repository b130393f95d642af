#pragma once

#include <span>

#include "analysis/analysis.h"
#include "render/json.h"

// The pieces that the JSON outputs share.
namespace dtplan::render {

inline constexpr int schema_version = 1;

void add_place(Json& object, const Span& span);  // file, line, column, end_line and end_column
void add_findings(JsonStream& document, std::span<const Finding> findings);

Json to_json(const model::Reason& reason);
Json to_json(const cost::Storage& bytes);
Json to_json(const analysis::Coverage& coverage);
Json to_json(std::span<const Label> labels);
Json to_json(std::span<const Finding> findings);
Json to_json(std::span<const model::Reason> reasons);
Json to_json(std::span<const analysis::ProjectSummary> projects);

// `tables` are indexes into Pipeline::tables.
Json table_names_json(const analysis::Analysis& analysis, std::span<const std::size_t> tables);

template <typename Mode>
Json mode_json(const std::optional<Mode>& mode) {
  return mode ? Json(to_string(*mode)) : Json();
}

}  // namespace dtplan::render

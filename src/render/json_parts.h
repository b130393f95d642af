#pragma once

#include <span>

#include "analysis/analysis.h"
#include "render/json_writer.h"

// The pieces that the JSON outputs share.
namespace dtplan::render {

inline constexpr int schema_version = 1;

void write_place(JsonWriter& json, const Span& span);  // five fields of the open object
void write_reason(JsonWriter& json, const model::Reason& reason);
void write_labels(JsonWriter& json, std::span<const Label> labels);
void write_findings(JsonWriter& json, std::span<const Finding> findings);
void write_coverage(JsonWriter& json, const analysis::Coverage& coverage);
void write_projects(JsonWriter& json, std::span<const analysis::ProjectSummary> projects);

}  // namespace dtplan::render

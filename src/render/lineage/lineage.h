#pragma once

#include "analysis/lineage/lineage.h"
#include "calendar/time.h"
#include "render/json_output.h"
#include "render/terminal.h"

namespace dtplan::render {

namespace lineage = analysis::lineage;

std::string lineage_text(const lineage::Answer& answer, const Style& style);
std::string lineage_dot(const lineage::Answer& answer);
std::string lineage_mermaid(const lineage::Answer& answer);
void write_lineage_json(const lineage::Answer& answer, const JsonOutput& output);

// An array of job events, one for each table or view that has an input.
void write_openlineage(const lineage::Answer& answer, std::string_view dataset_namespace, calendar::Time time,
                       const JsonOutput& output);

}  // namespace dtplan::render

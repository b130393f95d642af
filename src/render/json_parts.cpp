#include "render/json_parts.h"

#include <cmath>

#include "render/json_stream.h"

namespace dtplan::render {
namespace {

Json finding_json(const Finding& finding) {
  Json object = object_of({{"rule", finding.rule},
                           {"severity", to_string(finding.severity)},
                           {"confidence", to_string(finding.confidence)},
                           {"message", finding.message},
                           {"help", finding.help},
                           {"object", text_or_null(finding.object)}});
  add_place(object, finding.span);
  add_fields(object,
             {{"affected", finding.affected}, {"trail", to_json(finding.trail)}, {"also", to_json(finding.also)}});
  if (!finding.no_fix.empty()) add_fields(object, {{"no_fix", finding.no_fix}});
  return object;
}

}  // namespace

void add_place(Json& object, const Span& span) {
  const bool known = static_cast<bool>(span);
  const Position start = known ? span.file->position(span.begin) : Position{};
  const Position end = known ? span.file->position(span.end) : Position{};
  add_fields(object, {{"file", known ? Json(span.file->path()) : Json()},
                      {"line", null_unless(known, start.line)},
                      {"column", null_unless(known, start.column)},
                      {"end_line", null_unless(known, end.line)},
                      {"end_column", null_unless(known, end.column)}});
}

void add_findings(JsonStream& document, std::span<const Finding> findings) {
  document.add_array_in_parallel("findings", findings.size(), [&](std::size_t i) { return finding_json(findings[i]); });
}

Json to_json(const model::Reason& reason) {
  Json object = object_of({{"rule", reason.rule},
                           {"class", to_string(reason.obstacle)},
                           {"confidence", to_string(reason.confidence)},
                           {"message", reason.message}});
  add_place(object, reason.span);
  add_fields(object, {{"via", array_of(reason.via, &model::Hop::name)}});
  return object;
}

Json to_json(const cost::Storage& bytes) {
  const cost::Storage whole{std::round(bytes.active), std::round(bytes.time_travel), std::round(bytes.fail_safe)};
  return object_of({{"active", whole.active},
                    {"time_travel", whole.time_travel},
                    {"fail_safe", whole.fail_safe},
                    {"total", whole.total()}});
}

Json to_json(const analysis::Coverage& coverage) {
  return object_of({{"files", coverage.files},
                    {"statements", coverage.statements},
                    {"analyzed", coverage.analyzed},
                    {"skipped", coverage.skipped},
                    {"failed", coverage.failed}});
}

Json to_json(std::span<const Label> labels) {
  return array_of(labels, [](const Label& label) {
    Json object = object_of({{"message", label.text}});
    add_place(object, label.span);
    return object;
  });
}

Json to_json(std::span<const Finding> findings) { return array_of(findings, finding_json); }

Json to_json(std::span<const model::Reason> reasons) {
  return array_of(reasons, [](const model::Reason& reason) { return to_json(reason); });
}

Json to_json(std::span<const analysis::ProjectSummary> projects) {
  return array_of(projects, [](const analysis::ProjectSummary& project) {
    return object_of({{"root", project.root}, {"style", project.style}});
  });
}

Json table_names_json(const analysis::Analysis& analysis, std::span<const std::size_t> tables) {
  return array_of(tables, [&](std::size_t table) { return analysis.pipeline.tables[table].name.text(); });
}

}  // namespace dtplan::render

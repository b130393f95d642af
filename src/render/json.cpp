#include "render/json.h"

namespace dtplan::render {

void add_place(Json& object, const Span& span) {
  if (!span) {
    for (const char* key : {"file", "line", "column", "end_line", "end_column"}) object[key] = nullptr;
    return;
  }
  const Position start = span.file->position(span.begin);
  const Position end = span.file->position(span.end);
  object["file"] = span.file->path();
  object["line"] = start.line;
  object["column"] = start.column;
  object["end_line"] = end.line;
  object["end_column"] = end.column;
}

Json to_json(const model::Reason& reason) {
  Json object;
  object["rule"] = reason.rule;
  object["class"] = to_string(reason.obstacle);
  object["confidence"] = to_string(reason.confidence);
  object["message"] = reason.message;
  add_place(object, reason.span);
  Json& via = object["via"] = Json::array();
  for (const model::Hop& hop : reason.via) via.push_back(hop.name);
  return object;
}

Json to_json(std::span<const Label> labels) {
  Json list = Json::array();
  for (const Label& label : labels) {
    Json& object = list.emplace_back();
    object["message"] = label.text;
    add_place(object, label.span);
  }
  return list;
}

Json to_json(std::span<const Finding> findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json& object = list.emplace_back();
    object["rule"] = finding.rule;
    object["severity"] = to_string(finding.severity);
    object["confidence"] = to_string(finding.confidence);
    object["message"] = finding.message;
    object["help"] = finding.help;
    object["object"] = finding.object.empty() ? Json() : Json(finding.object);
    add_place(object, finding.span);
    object["affected"] = finding.affected;
    object["trail"] = to_json(finding.trail);
    object["also"] = to_json(finding.also);
  }
  return list;
}

Json to_json(const analysis::Coverage& coverage) {
  return {{"files", coverage.files},
          {"statements", coverage.statements},
          {"analyzed", coverage.analyzed},
          {"skipped", coverage.skipped},
          {"failed", coverage.failed}};
}

Json to_json(std::span<const analysis::ProjectSummary> projects) {
  Json list = Json::array();
  for (const auto& project : projects) list.push_back({{"root", project.root}, {"style", project.style}});
  return list;
}

std::string to_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dtplan::render

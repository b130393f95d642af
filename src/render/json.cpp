#include "render/json.h"

namespace dtplan::render {

Json document_of(const std::function<void(JsonWriter&)>& write) {
  JsonWriter json;
  write(json);
  return Json::parse(json.finish());
}

void add_place(Json& object, const Span& span) {
  object.update(document_of([&](JsonWriter& json) {
    write_place(json.begin_object(), span);
    json.end();
  }));
}

Json to_json(const model::Reason& reason) {
  return document_of([&](JsonWriter& json) { write_reason(json, reason); });
}

Json to_json(std::span<const Label> labels) {
  return document_of([&](JsonWriter& json) { write_labels(json, labels); });
}

Json to_json(std::span<const Finding> findings) {
  return document_of([&](JsonWriter& json) { write_findings(json, findings); });
}

Json to_json(const analysis::Coverage& coverage) {
  return document_of([&](JsonWriter& json) { write_coverage(json, coverage); });
}

std::string to_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace dtplan::render

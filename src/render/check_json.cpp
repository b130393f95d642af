#include "render/check_json.h"

#include "render/json.h"

namespace dtplan::render {

std::string check_json(const analysis::Analysis& analysis) {
  Json document;
  document["schema_version"] = schema_version;
  document["findings"] = to_json(analysis.findings);
  document["projects"] = to_json(analysis.projects);
  document["coverage"] = to_json(analysis.coverage);
  return to_text(document);
}

}  // namespace dtplan::render

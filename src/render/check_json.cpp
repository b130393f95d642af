#include "render/check_json.h"

#include "render/json_parts.h"

namespace dtplan::render {

std::string check_json(const analysis::Analysis& analysis) {
  JsonWriter json;
  write_findings(json.begin_object().field("schema_version", schema_version).key("findings"), analysis.findings);
  write_projects(json.key("projects"), analysis.projects);
  write_coverage(json.key("coverage"), analysis.coverage);
  return json.end().finish();
}

}  // namespace dtplan::render

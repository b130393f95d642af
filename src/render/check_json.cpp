#include "render/check_json.h"

#include "render/json_parts.h"
#include "render/json_stream.h"

namespace dtplan::render {

std::string check_json(const analysis::Analysis& analysis) {
  std::string text;
  JsonStream document({[&](std::string_view piece) { text += piece; }});
  document.add({{"schema_version", schema_version}});
  add_findings(document, analysis.findings);
  document.add({{"projects", to_json(analysis.projects)}, {"coverage", to_json(analysis.coverage)}});
  document.close();
  return text;
}

}  // namespace dtplan::render

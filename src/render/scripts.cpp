#include "render/scripts.h"
#include "base/secrets.h"
#include "base/text.h"
#include "render/json_parts.h"
#include "render/terminal.h"

namespace dtplan::render {

std::string script_text(const ProjectScript& entry) {
  const auto& [project, script] = entry;
  std::string text = fmt("-- {} ({})\n", printable(script.file->path()), project.style);
  if (script.unrendered) text += fmt("-- not rendered: {}\n", printable(script.unrendered->text));
  const std::string sql = without_credentials(script.sql.text());
  for (std::string_view line : split(trim(sql), '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    text += printable(line) + '\n';
  }
  return text + '\n';
}

std::string scripts_json(std::span<const ProjectScript> entries) {
  Json scripts = Json::array();
  for (const auto& [project, script] : entries) {
    scripts.push_back({{"project", project.root},
                       {"style", project.style},
                       {"file", script.file->path()},
                       {"sql", without_credentials(script.sql.text())},
                       {"not_rendered", script.unrendered ? Json(script.unrendered->text) : Json()}});
  }
  return to_text({{"schema_version", schema_version}, {"scripts", std::move(scripts)}});
}

std::string tree_text(std::string_view kind, const Name& name, std::string_view tree) {
  std::string text = printable(fmt("-- {} {}", kind, name.text())) + '\n';

  for (const std::string_view line : split(tree, '\n')) text += printable(line) + '\n';
  return text;
}

}  // namespace dtplan::render

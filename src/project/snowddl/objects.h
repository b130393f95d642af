#pragma once

#include <string>
#include <string_view>

#include "project/documents/document.h"
#include "project/templates/script_renderer.h"

// The SQL for SnowDDL's YAML.
namespace dtplan::project::snowddl {

bool is_read(std::string_view type);  // by the name of its folder
std::string env_prefix(const ScriptRenderer& project);

// `script` already has its file, database and schema.
void write_object(ScriptRenderer& project, const std::string& path, const Node& object, Script& script);
void write_warehouses(ScriptRenderer& project, const Node& warehouses, Script& script);

}  // namespace dtplan::project::snowddl

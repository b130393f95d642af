#pragma once

#include <string>
#include <string_view>

#include "project/documents/document.h"
#include "project/templates/script_renderer.h"

// The SQL for SnowDDL's YAML.
namespace dtplan::project::snowddl {

// The params.yaml of an object's database and schema. A table inherits from them the settings that it does not have.
struct Containers {
  const Node& database;
  const Node& schema;
};

bool is_read(std::string_view type);  // whether dtplan reads this type of object; `type` is its folder's name
std::string env_prefix(const ScriptRenderer& project);

// `script` already has its file, database and schema.
void write_object(ScriptRenderer& project, const std::string& path, const Node& object, const Containers& containers,
                  Script& script);
void write_warehouses(ScriptRenderer& project, const Node& warehouses, Script& script);

}  // namespace dtplan::project::snowddl

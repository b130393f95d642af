#pragma once

#include <string>

#include "project/templates/script_renderer.h"

namespace dtplan::project {

// What a migration tool's own settings say, besides the variables.
struct ToolSettings {
  std::string database;  // in stored form
  std::string schema;
  std::string scripts_folder;  // where the tool runs nothing but migrations; empty when that is not said
};

// Both give `project` its variables and modules.
ToolSettings read_schemachange_settings(ScriptRenderer& project, const std::string& path);
ToolSettings read_flyway_settings(ScriptRenderer& project, const std::string& path);

void read_schemachange_environment(ScriptRenderer& project);

}  // namespace dtplan::project

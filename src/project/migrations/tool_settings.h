#pragma once

#include <string>

#include "project/migrations/migration.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project {

// What a migration tool's own settings say, besides the variables.
struct ToolSettings {
  std::string database;  // as Snowflake stores it: upper case unless quoted
  std::string schema;
  MigrationRules rules;
  MigrationNaming naming;
  std::vector<std::string> locations;        // the folders that the tool searches; empty unless all are known
  std::vector<std::string> other_locations;  // those of other environments
};

// Both give `project` its variables and modules.
ToolSettings read_schemachange_settings(ScriptRenderer& project, const std::string& path);
ToolSettings read_flyway_settings(ScriptRenderer& project, const std::string& path);

void read_schemachange_environment(ScriptRenderer& project);

}  // namespace dtplan::project

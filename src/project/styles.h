#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "project/workspace.h"

// One reader for each style. Each finds its projects among the workspace's unclaimed files.
namespace dtplan::project {

void read_dbt(Workspace& workspace);
void read_dcm(Workspace& workspace);
void read_sqlmesh(Workspace& workspace);
void read_snowddl(Workspace& workspace);
void read_terraform(Workspace& workspace);
void read_migrations(Workspace& workspace);
void read_scripts(Workspace& workspace);  // whatever SQL is left, notebooks and standard input
void name_unread_files(Workspace& workspace);

// Claims a SQL file that its tool would not run, and reports it if it holds a definition.
void set_aside(Workspace& workspace, File& file, std::string_view why);

// The file names that mark a project's root.
inline constexpr std::array<std::string_view, 4> migration_settings_names = {
    "schemachange-config.yml", "schemachange-config.yaml", "flyway.toml", "flyway.conf"};
bool is_dcm_root(Workspace& workspace, const std::string& folder);
bool is_sqlmesh_root(Workspace& workspace, const std::string& folder);
std::optional<std::string> snowddl_root_of(const std::string& file);

}  // namespace dtplan::project

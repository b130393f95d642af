#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/workspace.h"

namespace dtplan::project {

// The root of the project around `start`. Looks upward for the nearest dtplan.toml and the nearest project file of a
// tool, such as dbt_project.yml, and takes the outer of the two folders.
std::optional<std::string> enclosing_project(Workspace& workspace, const std::string& start);

// Finds the files under the command line's PATHs and gives them to the workspace. A PATH inside a project brings in the
// whole project. Returns the PATHs if that happened, and else an empty list. Throws Error for a missing path.
std::vector<std::string> survey(Workspace& workspace);

}  // namespace dtplan::project

#pragma once

#include <string>
#include <vector>

#include "project/workspace.h"

namespace dtplan::project {

// The files under `top`, less hidden and generated folders, what git ignores and what the settings exclude.
std::vector<File> walk(Workspace& workspace, const std::string& top);

// The same for a folder that git is known to ignore, such as an installed package.
std::vector<File> walk_all(Workspace& workspace, const std::string& top);

}  // namespace dtplan::project

#pragma once

#include <string>
#include <vector>

#include "project/workspace.h"

namespace dtplan::project {

// The files under `top`, less hidden and generated folders, what git ignores and what the settings exclude.
std::vector<File> walk(Workspace& workspace, const std::string& top);

}  // namespace dtplan::project

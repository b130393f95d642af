#pragma once

#include <string>
#include <vector>

#include "project/workspace.h"

namespace dtplan::project {

// Applies the rules for PATHs and gives the workspace its files. When a PATH lies inside a project, all of that
// project is taken, and the PATHs are returned; otherwise nothing is. Throws Error for a missing path.
std::vector<std::string> survey(Workspace& workspace);

}  // namespace dtplan::project

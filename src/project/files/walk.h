#pragma once

#include <string>
#include <vector>

#include "project/workspace.h"

namespace dtplan::project {

// The files under `top`, except in folders such as node_modules, and except those that git or the settings exclude.
std::vector<File> walk(Workspace& workspace, const std::string& top);

// As `walk`, but skips hidden files and does not ask git. For folders that git ignores, such as an installed package.
std::vector<File> walk_all(Workspace& workspace, const std::string& top);

// For a file found both through a link and by its real path, keeps only one: the link's path if a tool has claimed it,
// and else the real one. The other is marked as claimed, so that no reader takes it.
void choose_among_aliases(Workspace& workspace);

}  // namespace dtplan::project

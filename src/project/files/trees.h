#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "project/file_tree.h"

// File trees that wrap other trees, to redirect, replace or watch paths.
namespace dtplan::project {

using Tree = std::shared_ptr<const FileTree>;

struct Route {
  Tree tree;  // null makes the path missing
  std::string path;
};

// Each path is read where `route` says.
Tree routed(std::function<Route(const std::string&)> route);

// `tree` with these files' bytes in place of their own. A file need not exist, though its folder must.
Tree with_files(Tree tree, std::map<std::string, std::string> files);

// `tree`, but folders are listed by calling `list`. A file that `list` leaves out can still be read by its path.
Tree with_listing(Tree tree, std::function<std::vector<FileTree::Entry>(const std::string&)> list);

// `tree`, which calls `notice` before it looks at a path. `content` is false when only the path's kind is wanted.
Tree observed(Tree tree, std::function<void(const std::string& path, bool content)> notice);

// Every path is an empty folder.
Tree empty_folders();

}  // namespace dtplan::project

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/flat_containers.h"
#include "project/workspace.h"

namespace dtplan::project {

// What git ignores under one folder. Git is asked only when a file of rules turns up. Outside a repository
// nothing is ignored. If git cannot answer, nothing is either, and a finding says so.
class IgnoredPaths {
 public:
  IgnoredPaths(Workspace& workspace, std::string top);

  // Call it for each .gitignore, before asking about the paths beside it.
  void notice(const std::string& rules_file);

  bool contains(const std::string& path) const { return paths_.contains(path); }

 private:
  void ask_git(const std::string& root, const std::string& rules_file);

  Workspace& workspace_;
  std::string top_;
  std::optional<std::string> root_;
  bool has_asked_ = false;
  FlatSet<std::string> paths_;
};

// If `path` is one of the files that IgnoredPaths looks at, the folder that it belongs to.
std::optional<std::string_view> ignore_input_owner(std::string_view path);

}  // namespace dtplan::project

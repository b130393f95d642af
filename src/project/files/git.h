#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/process.h"
#include "project/file_tree.h"

namespace dtplan::project {

// The nearest folder at or above `folder` that holds `.git`.
std::optional<std::string> git_root(const FileTree& tree, std::string_view folder);

// For git's commands that only read. It takes no lock, fetches nothing and runs nothing that a repository configures.
os::Command git_command(const std::string& folder, std::vector<std::string> arguments);

struct GitResult {
  bool has_started = false;
  bool succeeded = false;
  std::string output;  // without its last line end
  std::string complaint;
};

GitResult git(const os::Command& command);
GitResult git(const std::string& folder, std::vector<std::string> arguments);

}  // namespace dtplan::project

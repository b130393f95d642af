#include "project/files/git.h"

#include <cstdlib>
#include <iterator>

#include "base/text.h"
#include "project/files/paths.h"

namespace dtplan::project {

std::optional<std::string> git_root(const FileTree& tree, std::string_view folder) {
  for (;; folder = parent_of(folder)) {
    if (tree.kind(child_of(folder, ".git")) != FileTree::Kind::missing) return std::string(folder);
    if (folder == "/") return std::nullopt;
  }
}

os::Command git_command(const std::string& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"-C", folder, "-c", "core.fsmonitor="});
  os::Command command{
      .program = "git",
      .arguments = std::move(arguments),
      .variables = {
          {"LC_ALL", "C"}, {"GIT_OPTIONAL_LOCKS", "0"}, {"GIT_NO_LAZY_FETCH", "1"}, {"GIT_ALLOW_PROTOCOL", ""}}};
  // In a git hook, GIT_DIR may be set without GIT_WORK_TREE. Git would then take `folder` for the top of the work tree.
  if (!std::getenv("GIT_WORK_TREE")) command.variables["GIT_DIR"] = std::nullopt;
  return command;
}

GitResult git(const os::Command& command) {
  os::Process process(command);
  std::string output;
  if (process.has_started()) output.assign(std::istreambuf_iterator<char>(process.output()), {});
  if (output.ends_with('\n')) output.pop_back();
  const auto [succeeded, errors] = process.wait();
  return {process.has_started(), succeeded, std::move(output), std::string(trim(errors))};
}

GitResult git(const std::string& folder, std::vector<std::string> arguments) {
  return git(git_command(folder, std::move(arguments)));
}

}  // namespace dtplan::project

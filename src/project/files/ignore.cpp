#include "project/files/ignore.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "project/files/git.h"
#include "project/files/paths.h"

namespace dtplan::project {
namespace {

// Whether the file has more than comments. The `info/exclude` that `git init` writes has only comments.
bool has_patterns(Workspace& workspace, const std::string& path) {
  if (!workspace.is_file(path)) return false;
  const std::string text = workspace.tree().head(path, 1U << 20U);
  return std::ranges::any_of(split(text, '\n'),
                             [](std::string_view line) { return !trim(line).empty() && !line.starts_with('#'); });
}

// In a linked work tree or a submodule, `.git` is a file that says "gitdir: PATH".
std::string git_folder_of(Workspace& workspace, const std::string& root) {
  std::string path = child_of(root, ".git");
  if (!workspace.is_file(path)) return path;
  const std::string pointer = workspace.tree().head(path, 4096);
  return resolve(root, trim(std::string_view(pointer).substr(pointer.find(':') + 1)));
}

// A linked work tree shares the excludes of the repository that its `commondir` names.
std::string excludes_file_of(Workspace& workspace, const std::string& root) {
  std::string folder = git_folder_of(workspace, root);
  if (const std::string pointer = child_of(folder, "commondir"); workspace.is_file(pointer))
    folder = resolve(folder, trim(workspace.tree().head(pointer, 4096)));
  return child_of(folder, "info/exclude");
}

os::Command work_tree_command(const FileTree& tree, const std::string& root, std::vector<std::string> arguments) {
  // `tree` may redirect `root` to a copy elsewhere on disk, and git needs the real paths.
  const std::string work_tree = tree.without_links(root);
  const std::string dot_git = tree.without_links(child_of(root, ".git"));
  const std::string folder(name_of(dot_git) == ".git" ? parent_of(dot_git) : work_tree);
  // A user's own excludes would make results differ from one machine to the next.
  arguments.insert(arguments.begin(), {"-c", "core.excludesFile=/dev/null", "--work-tree", work_tree});
  os::Command command = git_command(folder, std::move(arguments));
  // In a git hook, these variables point at the hook's repository, which may not be this one.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_LITERAL_PATHSPECS"})
    command.variables[name] = std::nullopt;
  command.variables["GIT_CEILING_DIRECTORIES"] = std::string(parent_of(folder));
  return command;
}

// `gen/*` ignores all that `gen` holds without naming the folder. That counts too, unless git keeps a project's file
// there.
bool is_ignored_folder(const FileTree& tree, const std::string& root, std::string_view folder) {
  const auto ask = [&](std::vector<std::string> question) {
    return git(work_tree_command(tree, root, std::move(question)));
  };
  const auto is_ignored = [&](std::string_view path) {
    return ask({"check-ignore", "--quiet", "--no-index", fmt(":(top){}", path)}).succeeded;
  };
  if (is_ignored(folder)) return true;
  if (!is_ignored(fmt("{}/any name", folder))) return false;
  const GitResult kept =
      ask({"ls-files", "-z", "--cached", "--others", "--exclude-standard", fmt(":(top,literal){}", folder)});
  return std::ranges::none_of(split(kept.output, '\0'), is_project_file);
}

}  // namespace

IgnoredPaths::IgnoredPaths(Workspace& workspace, std::string top)
    : workspace_(workspace), top_(std::move(top)), root_(git_root(workspace.tree(), top_)) {
  if (root_ && !workspace.is_file(child_of(*root_, ".git")) && !workspace.is_file(child_of(*root_, ".git/HEAD")))
    root_.reset();
  if (!root_) return;
  for (std::string folder = *root_; folder != top_; folder = top_.substr(0, top_.find('/', folder.size() + 1)))
    notice(child_of(folder, ".gitignore"));
  notice(excludes_file_of(workspace, *root_));
}

// Git reads these files itself. Looking at them through the tree as well lets a server see when they change.
void IgnoredPaths::notice(const std::string& rules_file) {
  if (!root_ || !has_patterns(workspace_, rules_file) || std::exchange(has_asked_, true)) return;
  workspace_.tree().modified_seconds(child_of(git_folder_of(workspace_, *root_), "index"));
  ask_git(*root_, rules_file);
}

void IgnoredPaths::ask_git(const std::string& root, const std::string& rules_file) {
  std::vector<std::string> listing = {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"};
  // Pass only the first folder of the path, because git fails on a longer path that leads into an ignored folder.
  const std::string_view part = below(top_, root);
  if (!part.empty()) listing.push_back(fmt(":(top,literal){}", part.substr(0, part.find('/'))));
  const GitResult result = git(work_tree_command(workspace_.tree(), root, std::move(listing)));
  if (!result.succeeded) {
    const std::string_view cause = std::string_view(result.complaint).substr(0, result.complaint.find('\n'));
    workspace_.report(
        {.rule = "gitignore-not-applied",
         .severity = Severity::note,
         .confidence = Confidence::unknown,
         .message = fmt("files that git ignores were read too, because git gave no answer: {}", cause),
         .help = "make `git status` work in this folder, or list the files under `exclude` in the [project] settings",
         .span = {workspace_.keep(workspace_.shown(rules_file), "")}});
    return;
  }
  const auto listed = split(result.output, '\0');
  for (std::size_t i = 0; i + 1 < listed.size(); ++i) {
    // If a folder is not ignored but all its files are, git lists the folder and then the files. Keep only the files,
    // so that a new file in that folder is still read.
    if (!listed[i].ends_with('/') || !listed[i + 1].starts_with(listed[i])) paths_.insert(resolve(root, listed[i]));
  }
  // A folder that the user names is read even if git ignores it. But git may have listed each of its files as ignored,
  // so that list must be cleared.
  const auto is_inside = [&](const std::string& path) { return path != top_ && is_within(path, top_); };
  if (!part.empty() && std::ranges::any_of(paths_, is_inside) && is_ignored_folder(workspace_.tree(), root, part))
    paths_.clear();
}

std::optional<std::string_view> ignore_input_owner(std::string_view path) {
  for (const std::string_view name : {"/.gitignore", "/.git", "/.git/HEAD", "/.git/index", "/.git/info/exclude"}) {
    if (path.ends_with(name)) return path.substr(0, std::max<std::size_t>(path.size() - name.size(), 1));
  }
  return std::nullopt;
}

}  // namespace dtplan::project

#include "project/files/walk.h"

#include <algorithm>
#include <array>
#include <deque>

#include "base/error.h"
#include "base/text.h"
#include "project/files/ignore.h"
#include "project/files/paths.h"

namespace dtplan::project {
namespace {

using Entries = std::vector<FileTree::Entry>;
using Kind = FileTree::Kind;

constexpr std::array<std::string_view, 6> installed_folders = {"node_modules", "dbt_packages", "dbt_internal_packages",
                                                               "dbt_modules",  "__pycache__",  "site-packages"};
constexpr std::array<std::string_view, 6> build_files = {"dbt_project.yml", "manifest.yml", "pom.xml",
                                                         "build.sbt",       "Cargo.toml",   "build.gradle"};

// Hidden folders that tools fill. Any other is searched for definitions.
constexpr std::string_view hidden_stores =
    " .git .hg .svn .jj .venv .env .tox .nox .direnv .pixi .conda .cache .local .mypy_cache .pytest_cache .ruff_cache "
    ".ipynb_checkpoints .history .idea .vs .terraform .terragrunt-cache .gradle .m2 .cargo .rustup .npm .yarn .next ";

bool has(const Entries& entries, std::string_view name) {
  return std::ranges::binary_search(entries, name, {}, &FileTree::Entry::name);
}

class Walker {
 public:
  Walker(Workspace& workspace, const std::string& top, bool asks_git)
      : workspace_(workspace), tree_(workspace.tree()), top_(top), asks_git_(asks_git) {
    entered_.push_back(tree_.without_links(top));
    const auto& settings_file = workspace.settings.file;
    settings_folder_ = resolve(workspace.working_folder(), settings_file.parent_path().string());
  }

  struct Inherited {
    bool generated = false;
    bool hidden = false;
    bool aliased = false;             // reached through a link, and also found under its real path
    std::string tool_root;            // of the dbt or DCM project around it
    IgnoredPaths* ignored = nullptr;  // of the git repository around it
  };

  void visit(const std::string& folder, Inherited inherited) {
    Entries entries = tree_.list(folder);
    std::ranges::sort(entries, {}, &FileTree::Entry::name);
    if (folder != top_ && (has(entries, "pyvenv.cfg") || has(entries, "conda-meta"))) return;
    if (has(entries, ".git") && inherited.hidden) return;  // another checkout
    if (has(entries, ".git") && folder != top_) workspace_.mark_root(folder);
    if (has(entries, "dbt_project.yml") || has(entries, "manifest.yml")) inherited.tool_root = folder;
    if (asks_git_ && (folder == top_ || has(entries, ".git")))
      inherited.ignored = &repositories_.emplace_back(workspace_, folder);
    if (inherited.ignored && has(entries, ".gitignore")) inherited.ignored->notice(child_of(folder, ".gitignore"));
    for (const auto& entry : entries) {
      const bool hidden = inherited.hidden || entry.name.starts_with('.');
      if (hidden && (entry.link || hidden_stores.contains(fmt(" {} ", entry.name)))) continue;
      std::string path = child_of(folder, entry.name);
      if ((inherited.ignored && inherited.ignored->contains(path)) || is_excluded(path)) continue;
      if (entry.kind == Kind::directory) {
        enter(path, entry, entries,
              {inherited.generated, hidden, inherited.aliased, inherited.tool_root, inherited.ignored});
      } else if (entry.kind == Kind::file) {
        std::string real_path = inherited.aliased ? own_name(path) : "";
        files.push_back({.path = std::move(path),
                         .generated = inherited.generated,
                         .hidden = hidden,
                         .real_path = std::move(real_path)});
      } else if (hidden) {
        continue;
      } else if (entry.kind == Kind::missing && (is_project_file(path) || extension_of(path).empty())) {
        workspace_.report_unread(path, "it is a link that leads nowhere, or round in a loop");
      } else if (entry.kind == Kind::stream && is_project_file(path) && !is_named(path)) {
        workspace_.report_unread(path, "it is a pipe or a device, which is read only if it is named");
      }
    }
  }

  std::vector<File> files;

 private:
  void enter(const std::string& path, const FileTree::Entry& entry, const Entries& siblings, Inherited inherited) {
    if (std::ranges::contains(installed_folders, entry.name)) return;
    if (entry.name == "out" || entry.name == "target") {
      if (std::ranges::any_of(build_files, [&](auto name) { return has(siblings, name); })) return;
      inherited.generated = true;
    }
    if (entry.link && !may_follow(path, inherited)) return;
    try {
      visit(path, inherited);
    } catch (const Error& error) {
      if (!inherited.hidden) throw;
      workspace_.report_unread(path, error.what());
    }
  }

  std::string own_name(const std::string& path) const {
    const std::string real = tree_.without_links(path);
    return is_within(real, entered_.front()) ? child_of(top_, below(real, entered_.front())) : real;
  }

  // Whether to follow a link although its target is read anyway. dbt and DCM recognise files by path, so the files
  // behind a link such as `models/shared -> ../../shared` must also be found under the link's name.
  bool may_serve_a_tool(const std::string& link, const std::string& target, const Inherited& inherited) const {
    if (inherited.tool_root.empty() || inherited.aliased) return false;
    const std::string own_folder = link.substr(0, link.find('/', inherited.tool_root.size() + 1));
    return own_folder == link || !is_within(target, tree_.without_links(own_folder));
  }

  // Whether to enter a link to a folder. Each folder is read once, by its real path if the walk reaches that.
  bool may_follow(const std::string& link, Inherited& inherited) {
    const std::string target = tree_.without_links(link);
    if (is_within(tree_.without_links(std::string(parent_of(link))), target) || is_within(entered_.front(), target)) {
      workspace_.report_unread(link, "it is a link to a folder that holds it, which makes a loop");
      return false;
    }
    if (std::ranges::any_of(entered_, [&](const auto& folder) { return is_within(target, folder); })) {
      inherited.aliased = may_serve_a_tool(link, target, inherited);
      if (inherited.aliased) return true;
      workspace_.report_unread(link, "it is a link to a folder that is read under another name");
      return false;
    }
    entered_.push_back(target);
    return true;
  }

  bool is_named(const std::string& path) const {
    return std::ranges::any_of(workspace_.request.paths,
                               [&](const auto& given) { return resolve(workspace_.working_folder(), given) == path; });
  }

  bool is_excluded(const std::string& path) const {
    return std::ranges::any_of(workspace_.settings.project.exclude, [&](std::string_view pattern) {
      if (pattern.ends_with('/')) pattern.remove_suffix(1);
      if (!pattern.contains('/')) return glob_matches(pattern, name_of(path));
      if (pattern.starts_with('/')) pattern.remove_prefix(1);
      return glob_matches(resolve("/", pattern).substr(1),
                          is_within(path, settings_folder_) ? below(path, settings_folder_) : workspace_.shown(path));
    });
  }

  Workspace& workspace_;
  const FileTree& tree_;
  std::string top_;
  bool asks_git_;
  std::string settings_folder_;
  std::vector<std::string> entered_;
  std::deque<IgnoredPaths> repositories_;
};

}  // namespace

std::vector<File> walk(Workspace& workspace, const std::string& top) {
  Walker walker(workspace, top, true);
  walker.visit(top, {});
  return std::move(walker.files);
}

void choose_among_aliases(Workspace& workspace) {
  for (File& file : workspace.files()) {
    File* real = file.real_path.empty() ? nullptr : workspace.find(file.real_path);
    if (real) (file.claimed ? *real : file).claimed = true;
  }
}

std::vector<File> walk_all(Workspace& workspace, const std::string& top) {
  Walker walker(workspace, top, false);
  walker.visit(top, {});
  std::erase_if(walker.files, [](const File& file) { return file.hidden; });
  return std::move(walker.files);
}

}  // namespace dtplan::project

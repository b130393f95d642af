#include "project/files/survey.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/files/walk.h"
#include "project/styles.h"

namespace dtplan::project {
namespace {

using Kind = FileTree::Kind;

bool holds_project_file(Workspace& workspace, const std::string& folder) {
  const auto holds = [&](std::string_view name) { return workspace.is_file(child_of(folder, name)); };
  return holds("dbt_project.yml") || holds("snowflake.yml") || std::ranges::any_of(migration_settings_names, holds) ||
         is_dcm_root(workspace, folder) || is_sqlmesh_root(workspace, folder);
}

// Terraform and SnowDDL have no project file; their own files show where the project is.
std::optional<std::string> implied_project(const std::string& file) {
  if (extension_of(file) == "tf" || extension_of(file) == "tfvars") return std::string(parent_of(file));
  return snowddl_root_of(file);
}

Kind existing_kind(const Workspace& workspace, const std::string& path, const std::string& given) {
  const Kind kind = workspace.tree().kind(path);
  if (kind == Kind::missing) throw Error(fmt("cannot read {}: no such file or folder", given));
  return kind;
}

}  // namespace

std::optional<std::string> enclosing_project(Workspace& workspace, const std::string& start) {
  std::optional<std::string> root;
  bool wants_settings = true;
  bool wants_tool = true;
  for (std::string folder = start;; folder = parent_of(folder)) {
    if (wants_settings && workspace.is_file(child_of(folder, "dtplan.toml"))) {
      root = folder;
      wants_settings = false;
    }
    if (wants_tool && holds_project_file(workspace, folder)) {
      root = folder;
      wants_tool = false;
    }
    if (workspace.tree().kind(child_of(folder, ".git")) != Kind::missing) wants_tool = false;
    if (folder == "/") return root;
  }
}

std::vector<std::string> survey(Workspace& workspace) {
  std::vector<std::string> paths;
  std::vector<File> files;
  std::set<std::string> folders;
  std::set<std::string> projects;
  std::map<std::string, std::optional<std::string>> project_above;
  std::optional<std::string> shared_root;  // the common folder of the PATHs that are in no project

  const auto& given_paths = workspace.request.paths;
  for (const std::string& given : given_paths.empty() ? std::vector<std::string>{"."} : given_paths) {
    if (given == "-") continue;
    const std::string& path = paths.emplace_back(resolve(workspace.working_folder(), given));
    const bool is_folder = existing_kind(workspace, path, given) == Kind::directory;
    const std::string folder(is_folder ? path : parent_of(path));
    if (!project_above.contains(folder)) project_above[folder] = enclosing_project(workspace, folder);
    const auto project = project_above[folder] || is_folder ? project_above[folder] : implied_project(path);
    if (project) {
      projects.insert(*project);
    } else {
      shared_root = std::string(common_folder(shared_root.value_or(folder), folder));
    }
    if (is_folder) folders.insert(path);
    if (!is_folder) files.push_back({.path = path, .named = true});
  }

  const bool widened = !std::ranges::includes(folders, projects);
  folders.insert_range(projects);
  for (const std::string& folder : folders) files.append_range(walk(workspace, folder));
  workspace.set_files(std::move(files));

  if (shared_root) workspace.mark_root(*shared_root);
  for (const std::string& project : projects) workspace.mark_root(project);
  for (const File& file : workspace.files()) {
    const std::string_view name = name_of(file.path);
    if (name == "dtplan.toml" || name == "snowflake.yml") workspace.mark_root(parent_of(file.path));
  }
  return widened ? paths : std::vector<std::string>();
}

}  // namespace dtplan::project

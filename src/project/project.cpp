#include "project/project.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "base/error.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/text.h"
#include "project/account_export.h"
#include "project/columns_export.h"
#include "project/files/paths.h"
#include "project/files/survey.h"
#include "project/scripts/unfollowed.h"
#include "project/styles.h"
#include "project/workspace.h"

namespace dtplan::project {
namespace {

// The paths to report on. A PATH that holds only macros or settings defines nothing itself but may change any object,
// so it stands for its whole project.
std::vector<std::string> focus_of(Workspace& workspace, const std::vector<std::string>& paths) {
  if (paths.empty()) return {};
  std::vector<std::string> focus;
  const auto scripted = workspace.scripted_paths();
  const auto defines = [&](const File& file) { return scripted.contains(workspace.shown(file.path)); };
  for (const std::string& path : paths) {
    const File* named = workspace.find(path);
    const auto files = named ? std::span<const File>(named, 1) : workspace.files_under(path);
    const bool supports = std::ranges::any_of(files, &File::claimed) && std::ranges::none_of(files, defines);
    focus.push_back(workspace.shown(supports ? workspace.root_of(path) : path));
  }
  if (std::ranges::contains(focus, ".")) return {};
  if (!focus.empty() && std::ranges::contains(workspace.request.paths, "-")) focus.emplace_back(standard_input_name);
  return focus;
}

Repository read_projects(const Request& request, const settings::Settings& settings) {
  const Activity activity("reading files");
  Workspace workspace(request, settings);
  const auto widened_from = survey(workspace);
  // Styles with a project file come first, because they claim SQL files that would otherwise be loose scripts.
  for (const auto read : {read_dbt, read_dcm, read_snowddl, read_terraform, read_migrations, read_sqlmesh, read_scripts,
                          name_unread_files}) {
    read(workspace);
  }
  auto focus = focus_of(workspace, widened_from);
  Repository repository = std::move(workspace).finish();
  repository.focus = std::move(focus);
  return repository;
}

// The account exports directly in these folders. Used only when no project was found, so that an export kept beside a
// repository's SQL is not mixed with it.
std::vector<std::string> exports_in_folders(const std::vector<std::string>& paths) {
  std::vector<std::string> exports;
  for (const std::string& path : paths.empty() ? std::vector<std::string>{"."} : paths) {
    if (!std::filesystem::is_directory(path)) continue;
    for (const auto& entry : disk()->list(path)) {
      if (entry.kind == FileTree::Kind::file && is_account_export(child_of(path, entry.name)))
        exports.push_back(child_of(path, entry.name));
    }
  }
  std::ranges::sort(exports);
  return exports;
}

void note_nested_definitions(Repository& repository, unsigned jobs) {
  std::vector<const Script*> scripts;
  for (const Project& project : repository.projects) {
    for (const Script& script : project.scripts) scripts.push_back(&script);
  }
  std::vector<std::vector<Outside::Unfollowed>> found(scripts.size());
  parallel_for(scripts.size(), jobs, [&](std::size_t i) { found[i] = relations_created_within(scripts[i]->sql); });
  auto& all = repository.outside.unfollowed;
  all.append_range(found | std::views::join);
  std::ranges::sort(all, {}, [](const auto& each) { return std::tie(each.name.object, each.place, each.name); });
}

// Applied migrations come first whatever their versions, since a tool may run a lower version later.
void put_applied_first(Project& project, const std::function<bool(const Script&)>& is_applied) {
  const auto is_versioned = [](const Script& script) { return script.deployment == Deployment::versioned; };
  std::vector<Script*> slots;
  std::vector<Script> migrations;
  for (Script& script : project.scripts) {
    if (!is_versioned(script)) continue;
    script.applied = is_applied(script);
    slots.push_back(&script);
    migrations.push_back(std::move(script));
  }
  std::ranges::stable_partition(migrations, [](const Script& script) { return script.applied == true; });
  for (std::size_t i = 0; i < slots.size(); ++i) *slots[i] = std::move(migrations[i]);
}

// Moves exports of COLUMNS out of the request's PATHs, and returns them with those of --columns. The export in the
// settings is used only if the command line names none.
std::vector<std::filesystem::path> take_columns_exports(Request& request, const settings::Settings& settings) {
  std::vector<std::filesystem::path> exports(request.columns.begin(), request.columns.end());
  std::erase_if(request.paths, [&](const std::string& path) {
    const bool is_export = disk()->kind(path) == FileTree::Kind::file && is_columns_export(path);
    if (is_export) exports.emplace_back(path);
    return is_export;
  });
  if (!exports.empty() || settings.project.columns.value.empty()) return exports;
  const std::filesystem::path path = settings.file.parent_path() / settings.project.columns.value;
  if (disk()->kind(path) != FileTree::Kind::missing) return {path};
  // The settings of an earlier revision may name a file that has since gone.
  if (!settings.allow_unmatched)
    throw Error(fmt("{}: `columns` names {}, which does not exist", settings.project.columns.place, path.string()));
  return exports;
}

Repository read_definitions(const Request& request, const settings::Settings& settings) {
  // Exports are read only from the disk.
  if (request.tree) return read_projects(request, settings);
  Request rest = request;
  std::vector<std::string> exports;
  std::erase_if(rest.paths, [&](const std::string& path) {
    const bool is_export = disk()->kind(path) == FileTree::Kind::file && is_account_export(path);
    if (is_export) exports.push_back(path);
    return is_export;
  });
  Repository repository = rest.paths.empty() && !exports.empty() ? Repository() : read_projects(rest, settings);
  if (repository.projects.empty() && exports.empty()) exports = exports_in_folders(request.paths);
  const Workspace names(request, settings);
  for (const std::string& path : exports)
    read_account_export(path, names.shown(resolve(names.working_folder(), path)), repository);
  return repository;
}

}  // namespace

Repository read_repository(const Request& request, const settings::Settings& settings) {
  Request rest = request;
  const auto exports = take_columns_exports(rest, settings);
  Repository repository = read_definitions(rest, settings);
  if (request.is_applied) {
    for (Project& project : repository.projects) put_applied_first(project, request.is_applied);
  }
  read_columns_exports(exports, repository.outside);
  note_nested_definitions(repository, request.jobs);
  return repository;
}

}  // namespace dtplan::project

#include "project/project.h"

#include <algorithm>

#include "project/files/paths.h"
#include "project/files/survey.h"
#include "project/styles.h"
#include "project/workspace.h"

namespace dtplan::project {
namespace {

// A PATH with only macros or settings defines nothing, but may change anything in its project.
std::vector<std::string> focus_of(Workspace& workspace, const std::vector<std::string>& paths) {
  std::vector<std::string> focus;
  const auto defines = [&](const File& file) { return workspace.has_script_for(file.path); };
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

}  // namespace

Repository read_repository(const Request& request, const settings::Settings& settings) {
  Workspace workspace(request, settings);
  const auto widened_from = survey(workspace);
  // Styles with a project file come first, because they claim SQL files that would otherwise be loose scripts.
  for (const auto read : {read_dcm, read_scripts, name_unread_files}) {
    read(workspace);
  }
  auto focus = focus_of(workspace, widened_from);
  Repository repository = std::move(workspace).finish();
  repository.focus = std::move(focus);
  return repository;
}

}  // namespace dtplan::project

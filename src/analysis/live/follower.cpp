#include "analysis/live/follower.h"

#include "analysis/analyzer.h"
#include "base/encoding.h"
#include "base/error.h"
#include "base/limits.h"
#include "project/files/paths.h"
#include "project/files/trees.h"
#include "settings/calibration.h"

namespace dtplan::analysis {
namespace {

bool is_saved(const project::FileTree& tree, const std::string& path, const std::string& text) try {
  if (tree.kind(path) != project::FileTree::Kind::file) return false;
  auto bytes = tree.read(path, limits::file_bytes);
  return bytes && decode_file(std::move(*bytes), path) == text;
} catch (const Error&) {
  return false;
}

// Watches a --columns export, which is a file or a folder of files.
void watch_exports(const std::filesystem::path& given, project::Watch& watch) {
  const std::string path = project::resolve(std::filesystem::current_path().string(), given.string());
  watch.add(path, true);
  std::error_code no_folder;
  for (std::filesystem::directory_iterator at(path, no_folder); !no_folder && at != std::default_sentinel;
       at.increment(no_folder))
    watch.add(at->path(), true);
}

void watch_exports(const settings::Settings& settings, project::Watch& watch) {
  if (!settings.project.columns.value.empty())
    watch_exports(settings.file.parent_path() / settings.project.columns.value, watch);
}

std::optional<settings::Settings> saved_settings(const Request& request) try {
  return settings_file(request).transform(settings::load_settings);
} catch (const Error&) {
  return std::nullopt;  // the analysis will say why
}

}  // namespace

Follower::Follower(Request request) : request_(std::move(request)) {
  if (!request_.input.tree) request_.input.tree = project::disk();
}

// Settings, calibrations and column exports are not read through the FileTree, so they must be watched explicitly.
void Follower::watch_settings(project::Watch& watch) const {
  const std::string here = std::filesystem::current_path();
  const std::filesystem::path start =
      request_.config.empty() ? analysed_folder(request_.input) : std::filesystem::path(request_.config).parent_path();
  for (std::string folder = project::resolve(here, start.string());; folder = project::parent_of(folder)) {
    watch.add(project::child_of(folder, "dtplan.toml"), true);
    watch.add(project::child_of(folder, settings::calibration_file_name), true);
    if (folder == "/") break;
  }
  if (!request_.config.empty()) watch.add(project::resolve(here, request_.config), true);
  for (const std::string& path : request_.input.columns) watch_exports(path, watch);
  if (const auto saved = saved_settings(request_)) watch_exports(*saved, watch);
  if (state_.analysis) watch_exports(state_.analysis->settings, watch);  // the last good settings, in case of errors
}

// In the middle of a rename, a setting may match no table. That must not stop the analysis.
Follower::State Follower::attempt(Request request) const {
  State next;
  const auto succeeds = [&] {
    try {
      next.analysis = std::make_shared<const Analysis>(analyze(request, state_.analysis.get()));
    } catch (const Error& error) {
      if (next.error.empty()) next.error = error.what();
    }
    return next.analysis != nullptr;
  };
  if (succeeds()) return next;
  request.allow_unmatched = true;
  if (succeeds()) return next;
  request.settings =
      std::make_shared<const settings::Settings>(state_.analysis ? state_.analysis->settings : settings::Settings());
  next.has_other_settings = succeeds();
  return next;
}

const Follower::State& Follower::follow(Texts unsaved) {
  auto watch = std::make_shared<project::Watch>();
  Request request = request_;
  request.input.tree = project::observed(request_.input.tree,
                                         [watch](const std::string& path, bool content) { watch->add(path, content); });
  std::erase_if(unsaved, [&](const auto& file) { return is_saved(*request.input.tree, file.first, file.second); });
  const bool has_disk_changed = !watch_ || watch_->has_changed();
  if (!has_disk_changed && unsaved == unsaved_) return state_;

  watch_settings(*watch);
  request.input.unsaved = unsaved;
  request.input.prefer_sources |= !unsaved.empty();  // dbt's manifest knows only what was saved
  State next = attempt(std::move(request));
  next.disk_changes = state_.disk_changes + (has_disk_changed ? 1 : 0);
  watch_ = std::move(watch);
  unsaved_ = std::move(unsaved);
  return state_ = std::move(next);
}

}  // namespace dtplan::analysis

#include "server/lsp/folders.h"

#include <algorithm>
#include <filesystem>

#include "base/cancellation.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "server/lsp/uri.h"

namespace dtplan::server::lsp {
namespace {

std::optional<std::string> document_path(const Json& params, const Desk& desk) {
  return path_of_uri(params.at("textDocument").at("uri").get<std::string>())
      .transform([&](const std::string& spelling) { return desk.path_for(spelling); });
}

}  // namespace

Folders::Folders(analysis::Request request, const Client& client, std::string home)
    : request_(std::move(request)), client_(client), home_(std::move(home)) {
  std::error_code gone;
  if (home_.empty()) home_ = std::filesystem::current_path(gone);
  if (home_.empty()) home_ = "/";
}

bool Folders::keep_working_folder() {
  namespace fs = std::filesystem;
  std::error_code cause;
  for (std::string_view folder = home_;; folder = project::parent_of(folder)) {
    const bool is_there = fs::equivalent(".", folder, cause) && fs::current_path(cause) == working_folder_;
    if (is_there) return false;
    fs::current_path(folder, cause);
    if (!cause) break;
    if (folder == "/") return false;
  }
  working_folder_ = fs::current_path(cause);
  folders_.clear();
  ++changes_;
  return true;
}

void Folders::refresh(const std::string& root, const Desk& desk) {
  Folder& folder = folders_.try_emplace(root, root, request_).first->second;
  const auto bring_up_to = [&](const Documents& documents) {
    const std::string known_error = folder.state().error;
    if (!folder.refresh(documents)) return;
    ++changes_;
    // While the user types, a setting may match no object. That gets only a diagnostic, or every keystroke would raise
    // a pop-up.
    const analysis::Follower::State& state = folder.state();
    const bool is_from_typing = state.analysis && !state.has_other_settings && !documents.empty();
    if (state.error.empty() || state.error == known_error || is_from_typing) return;
    client_.show(Client::Urgency::error,
                 state.error + (state.has_other_settings
                                    ? "\nUntil you fix this, dtplan uses the last valid settings, or the defaults."
                                    : ""));
  };
  if (!folder.has_started()) {
    // Analyse the saved files first, and do not allow cancelling. Later analyses reuse this one, and it is the fallback
    // for half-typed files.
    const Cancellable not_now({});
    const bool is_unsaved_file =
        desk.documents.contains(root) && project::disk()->kind(root) == project::FileTree::Kind::missing;
    bring_up_to(is_unsaved_file ? desk.documents : Documents());
  }
  bring_up_to(desk.documents);
}

void Folders::refresh(const Desk& desk) {
  std::set<std::string> wanted = desk.roots;
  for (const std::string& root : desk.roots) refresh(root, desk);
  for (const auto& [path, document] : desk.documents) {
    const auto covers_it = [&](const std::string& root) { return folders_.at(root).covers(path); };
    const std::string extension = project::extension_of(path);
    if ((extension != "sql" && extension != "tf") || std::ranges::any_of(desk.roots, covers_it)) continue;
    wanted.insert(path);
    refresh(path, desk);
  }
  changes_ += std::erase_if(folders_, [&](const auto& entry) { return !wanted.contains(entry.first); });
}

Folders::Neighbourhoods Folders::neighbourhoods() const {
  Neighbourhoods all;
  for (const auto& [root, folder] : folders_) all.emplace(root, folder.neighbourhoods());
  return all;
}

Diagnostics Folders::diagnostics(const Desk& desk) const {
  Places places(desk.documents);
  Diagnostics all;
  for (const auto& [root, folder] : folders_) {
    Diagnostics own;
    if (!folder.state().error.empty()) add_error(folder.state().error, own);
    if (const auto& analysis = folder.state().analysis) {
      add_diagnostics(analysis->findings, client_, places, own);
      add_unplaced(*analysis, own);
    }
    // Where folders are nested, a file's diagnostics come from the innermost one, which sorts later in `folders_`.
    std::erase_if(all, [&](const auto& entry) { return project::is_within(entry.first, root); });
    std::erase_if(own, [&](const auto& entry) {
      const auto holds_it = [&](const auto& other) { return project::is_within(entry.first, other.first); };
      return !project::is_within(entry.first, root) && std::ranges::any_of(folders_, holds_it);
    });
    all.merge(own);
  }
  return all;
}

Folder* Folders::folder_of(const std::string& path) {
  for (auto& [root, folder] : folders_ | std::views::reverse) {
    if (project::is_within(path, root)) return &folder;
  }
  const auto reader = std::ranges::find_if(folders_, [&](const auto& entry) { return entry.second.reads(path); });
  return reader == folders_.end() ? nullptr : &reader->second;
}

bool Folders::can_answer_at_once(const Feature& feature, const Json& params, const Desk& desk) {
  const Json& uri = member(params, {"textDocument", "uri"});
  if (feature.needs != Feature::Needs::recent || !uri.is_string()) return false;
  const auto path = document_path(params, desk);
  const Folder* folder = path ? folder_of(*path) : nullptr;
  return folder && folder->mended_but_for(*path, desk.documents);
}

Json Folders::answer(const Feature& feature, const Json& params, const Desk& desk) {
  Places places(desk.documents);
  if (!feature.method.starts_with("textDocument/")) {
    Json all = Json::array();
    std::set<std::string> seen;  // folders may overlap
    for (auto& [root, folder] : folders_) {
      const Folder::Shared analysis = folder.mended();
      for (Json& item : analysis ? feature.answer({params, client_, places, *analysis}) : Json::array()) {
        if (folders_.size() == 1 || seen.insert(serialized(item)).second) all.push_back(std::move(item));
      }
    }
    return all;
  }
  const auto path = document_path(params, desk);
  Folder* folder = path ? folder_of(*path) : nullptr;
  if (!folder) return {};
  const Folder::Shared current = folder->state().analysis;
  if (!current) throw Error(folder->state().error);
  const SourceFile* file = file_in(*current, *path);
  const auto open = desk.documents.find(*path);
  const SourceFile* typed = open == desk.documents.end() ? file : open->second.text.get();
  if (!typed || (!file && feature.needs != Feature::Needs::recent)) return {};

  Folder::Shared analysis = current;
  if (feature.needs == Feature::Needs::recent) {
    analysis = folder->mended_but_for(*path, desk.documents);
    if (!analysis) analysis = folder->mended();
  } else if (feature.needs == Feature::Needs::mended) {
    const Folder::Shared mended = folder->mended();
    const SourceFile* good = file_in(*mended, *path);
    if (good && good->text() == file->text()) analysis = mended;
  }
  return feature.answer({params, client_, places, *analysis, file_in(*analysis, *path), typed});
}

}  // namespace dtplan::server::lsp

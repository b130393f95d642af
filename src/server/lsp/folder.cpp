#include "server/lsp/folder.h"

#include <algorithm>

#include "analysis/analyzer.h"
#include "analysis/compilation.h"
#include "project/files/paths.h"
#include "server/lsp/mending.h"

namespace dtplan::server::lsp {
namespace {

// About 400 tables. Analysing more takes longer than the gap between two keystrokes.
constexpr std::size_t bytes_of_a_large_project = 200'000;

analysis::Request of_path(analysis::Request request, const std::string& root) {
  request.input.paths = {project::relative_to(std::filesystem::current_path().string(), root)};
  return request;
}

bool is_large(const analysis::Analysis& analysis) {
  std::size_t bytes = 0;
  for (const auto& source : analysis.compilation->repository.sources) bytes += source->text().size();
  return bytes >= bytes_of_a_large_project;
}

// How many parts of each file could not be read, by absolute path. Waivers and [rules] are ignored, since hiding a
// finding does not make its statement readable.
std::map<std::string, std::size_t> failures_of(const analysis::Compilation& compilation) {
  const std::string here = std::filesystem::current_path();
  std::map<std::string, std::size_t> failures;
  for (const catalog::ParsedScript& script : compilation.scripts) {
    const std::size_t count = script.parsed->failed + (script.source->unrendered ? 1 : 0);
    if (count > 0) failures[project::resolve(here, script.source->file->path())] += count;
  }
  for (const Finding& finding : compilation.repository.findings) {
    if (finding.span && (finding.rule == "broken-template" || finding.rule == "unreadable-file"))
      ++failures[project::resolve(here, finding.span.file->path())];
  }
  return failures;
}

}  // namespace

analysis::Texts texts_of(const Documents& documents) {
  analysis::Texts texts;
  for (const auto& [path, document] : documents) texts.emplace(path, document.text->text());
  return texts;
}

const SourceFile* file_in(const analysis::Analysis& analysis, const std::string& path) {
  const SourceFiles& sources = analysis.compilation->repository.sources;
  const auto found = std::ranges::find(sources, project::relative_to(std::filesystem::current_path().string(), path),
                                       &SourceFile::path);
  return found == sources.end() ? nullptr : found->get();
}

Folder::Folder(std::string root, analysis::Request request)
    : root_(std::move(root)), follower_(of_path(std::move(request), root_)) {}

bool Folder::reads(const std::string& path) const {
  return project::is_within(path, root_) || (state_.analysis && file_in(*state_.analysis, path));
}

bool Folder::covers(const std::string& path) const {
  return project::is_within(path, root_) || (reads(path) && state_.analysis->compilation->repository.focus.empty());
}

Documents Folder::relevant(const Documents& documents) const {
  return {std::from_range, documents | std::views::filter([&](const auto& entry) { return reads(entry.first); })};
}

bool Folder::refresh(const Documents& documents) {
  Documents own = relevant(documents);
  const analysis::Follower::State& next = follower_.follow(texts_of(own));
  const bool has_changed = next.analysis != state_.analysis || next.error != state_.error;
  if (next.disk_changes != state_.disk_changes) mended_.reset();
  if (next.analysis != state_.analysis) {
    const bool is_worth_it = next.analysis && is_large(*next.analysis);
    neighbourhoods_ = is_worth_it ? std::make_shared<const analysis::Neighbourhoods>(next.analysis) : nullptr;
  }
  state_ = next;
  documents_ = std::move(own);
  if (state_.analysis) note_good_texts();
  return has_changed;
}

void Folder::note_good_texts() {
  const analysis::Compilation& compilation = *state_.analysis->compilation;
  std::map<std::string, Good> now;
  for (const auto& [path, failures] : failures_of(compilation)) now[path].failures = failures;
  mended_texts_ = compilation.request.input.unsaved;
  for (const auto& [path, document] : documents_) {
    Good& good = now[path];
    const Good before = good_[path];
    if (good.failures <= before.failures) {
      good.text = document.text;
    } else if (good = before; good.text) {
      const SourceFile* file = file_in(*state_.analysis, path);
      const auto script =
          std::ranges::find(compilation.scripts, file, [](const auto& one) { return one.source->file; });
      if (auto text =
              file && script != compilation.scripts.end() ? with_good_definitions(*script, *good.text) : std::nullopt)
        good.text = std::make_shared<const SourceFile>(path, std::move(*text));
      mended_texts_[path] = good.text->text();
    } else {
      mended_texts_.erase(path);
    }
  }
  good_ = std::move(now);
  if (mended_texts_ == compilation.request.input.unsaved) mended_ = state_.analysis;
}

Folder::Shared Folder::mended() {
  if (!state_.analysis) return nullptr;
  if (mended_ && mended_->compilation->request.input.unsaved == mended_texts_) return mended_;
  analysis::Request request = state_.analysis->compilation->request;
  request.allow_unmatched = true;
  request.input.unsaved = mended_texts_;
  return mended_ = std::make_shared<const analysis::Analysis>(analysis::analyze(request, state_.analysis.get()));
}

Folder::Shared Folder::mended_but_for(const std::string& path, const Documents& documents) const {
  if (!mended_ || !neighbourhoods_) return nullptr;
  const analysis::Texts& unsaved = mended_->compilation->request.input.unsaved;
  const auto is_as_mended = [&](const auto& entry) {
    const SourceFile* file = file_in(*mended_, entry.first);
    return entry.first == path || !file || file->text() == entry.second.text->text();
  };
  const auto is_open = [&](const auto& entry) { return documents.contains(entry.first); };
  return std::ranges::all_of(documents, is_as_mended) && std::ranges::all_of(unsaved, is_open) ? mended_ : nullptr;
}

}  // namespace dtplan::server::lsp

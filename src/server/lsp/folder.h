#pragma once

#include "analysis/live/neighbourhoods.h"
#include "server/lsp/document.h"

namespace dtplan::server::lsp {

// A workspace folder, or an open file outside every folder, analysed as `dtplan check` would. Not thread-safe.
class Folder {
 public:
  using Shared = std::shared_ptr<const analysis::Analysis>;

  Folder(std::string root, analysis::Request request);

  // Brings it up to date with the documents and the disk. Returns whether the analysis changed.
  bool refresh(const Documents& documents);

  const analysis::Follower::State& state() const { return state_; }
  bool has_started() const { return state_.analysis || !state_.error.empty(); }
  bool reads(const std::string& path) const;

  // Whether its analysis has all of the file's findings. A subfolder of a project reads the whole project, but reports
  // only on its own files.
  bool covers(const std::string& path) const;

  // Null unless the project is so large that analysing all of it after each edit would be too slow.
  const std::shared_ptr<const analysis::Neighbourhoods>& neighbourhoods() const { return neighbourhoods_; }

  // The project with each half-typed definition, or else its file, as it was when it could last be read. Its objects
  // then keep their columns.
  Shared mended();

  // The cached result of mended(), if the project is large and only this file has been edited since. Else null.
  Shared mended_but_for(const std::string& path, const Documents& documents) const;

 private:
  // A file's last good text: the latest one that did not raise its number of failures, with the later edits that parse.
  struct Good {
    std::size_t failures = 0;
    std::shared_ptr<const SourceFile> text;  // null for the one on disk
  };

  Documents relevant(const Documents& documents) const;
  void note_good_texts();

  std::string root_;
  analysis::Follower follower_;
  analysis::Follower::State state_;
  Documents documents_;  // as they were analysed
  std::shared_ptr<const analysis::Neighbourhoods> neighbourhoods_;
  std::map<std::string, Good> good_;
  analysis::Texts mended_texts_;  // the unsaved texts, with each half-typed one replaced by its last good text
  Shared mended_;
};

analysis::Texts texts_of(const Documents& documents);

// The file as the analysis read it, or null.
const SourceFile* file_in(const analysis::Analysis& analysis, const std::string& path);

}  // namespace dtplan::server::lsp

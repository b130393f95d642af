#pragma once

#include "analysis/analysis.h"
#include "project/files/watch.h"

namespace dtplan::analysis {

using Texts = std::map<std::string, std::string>;  // by absolute path

// Keeps an analysis up to date as files change, saved or not. Not thread-safe.
class Follower {
 public:
  struct State {
    std::shared_ptr<const Analysis> analysis;  // null when not even the files could be read

    // The error that `check` would stop with. If there is an analysis too, it ignored the faulty settings.
    std::string error;
    bool has_other_settings = false;  // the settings are broken, so the last good ones, or the defaults, were used
    std::size_t disk_changes = 0;     // how many times the disk was found to have changed
  };

  explicit Follower(Request request);

  // Reads `unsaved` in place of those files, which need not exist. Analyses again only if they or the disk have
  // changed. If it throws Cancelled, the state is unchanged.
  const State& follow(Texts unsaved = {});

 private:
  void watch_settings(project::Watch& watch) const;
  State attempt(Request request) const;

  Request request_;
  std::shared_ptr<project::Watch> watch_;
  Texts unsaved_;
  State state_;
};

}  // namespace dtplan::analysis

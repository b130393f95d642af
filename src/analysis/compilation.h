#pragma once

#include <deque>

#include "analysis/analysis.h"
#include "analysis/overlay.h"
#include "pipelines/dataflow.h"
#include "resolve/resolve.h"

namespace dtplan::analysis {

// One state of a repository: read, parsed, replayed and bound. Each stage points into those before it. It does not
// change once its tables are assessed; a later state shares the files and parses that are the same.
struct Compilation {
  // The edits must already be applied to `read`.
  Compilation(Request given, ScriptEdits made, project::Repository read, const settings::Settings& settings,
              const Compilation* earlier);

  model::Pipeline assess();  // builds the pipeline of dynamic tables and tasks

  const Request request;
  const ScriptEdits edits;
  const project::Repository repository;
  const std::vector<catalog::ParsedScript> scripts;
  catalog::Catalog catalog;
  const pipelines::Dataflow dataflow;
  resolve::Resolved resolved;
};

// The dynamic tables of a compilation plus extra scripts: a cheap trial within an analysis. Nothing is copied, and
// there are no tasks, costs or findings. It points into `base` and the scripts' texts.
class Extension {
 public:
  Extension(const Compilation& base, std::span<const AddedScript> added, const settings::Settings& settings);

 private:
  std::deque<project::Script> scripts_;
  std::vector<catalog::ParsedScript> parsed_;

 public:
  const catalog::Catalog catalog;
  model::Pipeline pipeline;
};

}  // namespace dtplan::analysis

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/evaluate.h"
#include "model/pipeline.h"
#include "project/project.h"
#include "settings/entry.h"
#include "settings/settings.h"

namespace dtplan::analysis {

struct Compilation;
struct Conversions;

struct Request {
  project::Request input;
  std::string config;                      // from --config; else dtplan.toml is looked for
  std::vector<settings::Entry> overrides;  // applied over the settings
  // Lets a setting match no object, as on the other side of a comparison.
  bool allow_unmatched = false;
  std::shared_ptr<const settings::Settings> settings;  // used in place of the files and the overrides
};

struct Coverage {
  std::size_t files = 0;
  std::size_t statements = 0;
  std::size_t analyzed = 0;
  std::size_t skipped = 0;  // irrelevant to the analysis
  std::size_t failed = 0;   // relevant, but not understood
};

struct ProjectSummary {
  std::string root;
  std::string style;
  std::size_t scripts = 0;
};

// Everything that is known about a repository. Every command is a view of this.
struct Analysis {
  std::shared_ptr<const Compilation> compilation;
  std::filesystem::path settings_folder;  // where dtplan.toml is, or would be
  settings::Settings settings;
  std::vector<ProjectSummary> projects;
  model::Pipeline pipeline;
  Evaluation evaluation;
  std::shared_ptr<const Conversions> conversions;
  // The tables to show: those in the PATHs and those that they affect, except superseded ones.
  std::vector<std::size_t> listed;
  // Every finding, including those in `evaluation`, after waivers and [rules]. Sorted by position.
  std::vector<Finding> findings;
  Coverage coverage;
  std::vector<std::string> unbound;  // the placeholders in tables' names, lags, modes and warehouses that have no value
};

// Works out `evaluation`, `conversions`, `listed` and `findings` again, after the pipeline or the settings were
// changed.
void conclude(Analysis& analysis);

// Applies the waivers and [rules] to findings made outside the analysis, adds their help and sorts them.
void finish_findings(const Analysis& analysis, std::vector<Finding>& findings);

// Whether the project has a dynamic table, a stream or a task.
bool has_anything_to_check(const Analysis& analysis);

}  // namespace dtplan::analysis

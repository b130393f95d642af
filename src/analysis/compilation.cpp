#include "analysis/compilation.h"

#include <ranges>

#include "analysis/body_errors.h"
#include "analysis/contracts.h"
#include "analysis/parse.h"
#include "analysis/recorded.h"
#include "analysis/unread_consumers.h"
#include "pipelines/describe.h"
#include "refresh/assess.h"

namespace dtplan::analysis {
namespace {

std::vector<std::string> roots_of(const project::Repository& repository) {
  return {std::from_range, repository.projects | std::views::transform(&project::Project::root)};
}

std::vector<catalog::ParsedScript> parse_added(std::span<const AddedScript> added,
                                               const std::deque<project::Script>& scripts) {
  std::vector<catalog::ParsedScript> parsed;
  parsed.reserve(added.size());
  for (std::size_t i = 0; i < added.size(); ++i) parsed.push_back({added[i].project, &scripts[i], parse(scripts[i])});
  return parsed;
}

}  // namespace

Compilation::Compilation(Request given, ScriptEdits made, project::Repository read, const settings::Settings& settings,
                         const Compilation* earlier)
    : request(std::move(given)),
      edits(std::move(made)),
      repository(std::move(read)),
      scripts(parse_scripts(repository, earlier ? earlier->scripts : std::span<const catalog::ParsedScript>(),
                            request.input.jobs)),
      catalog(scripts),
      dataflow(catalog),
      resolved(catalog, resolve::find_run_time_changes(scripts), repository.outside, settings, request.input.jobs) {}

model::Pipeline Compilation::assess() {
  const std::vector<std::string> roots = roots_of(repository);
  model::Pipeline pipeline = refresh::assess(resolved, roots, request.input.jobs);
  pipeline.compile_errors.append_range(compile_errors_in_bodies(*this));
  check_contracts(*this, pipeline.compile_errors);
  pipelines::add_tasks(dataflow, roots, pipeline);
  add_recorded(*this, pipeline);
  mark_unread_consumers(catalog, pipeline);
  return pipeline;
}

Extension::Extension(const Compilation& base, std::span<const AddedScript> added, const settings::Settings& settings)
    : scripts_(std::from_range, added | std::views::transform(&AddedScript::script)),
      parsed_(parse_added(added, scripts_)),
      catalog(base.scripts, parsed_) {
  resolve::Resolved resolved(catalog, resolve::find_run_time_changes(base.scripts), base.repository.outside, settings,
                             1);
  pipeline = refresh::assess(resolved, roots_of(base.repository), 1);
}

}  // namespace dtplan::analysis

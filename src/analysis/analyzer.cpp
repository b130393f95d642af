#include "analysis/analyzer.h"

#include <algorithm>
#include <set>

#include "analysis/compilation.h"
#include "analysis/unrendered.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/placeholder.h"
#include "base/progress.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/known_files.h"
#include "settings/calibration.h"
#include "settings/keys.h"

namespace dtplan::analysis {
namespace {

namespace fs = std::filesystem;

void load_settings(const Request& request, Analysis& analysis) {
  analysis.settings_folder = analysed_folder(request.input);
  if (request.settings) {
    analysis.settings = *request.settings;
  } else if (const auto file = settings_file(request)) {
    analysis.settings = settings::load_settings(*file);
  }
  if (const fs::path& file = analysis.settings.file; !file.empty())
    analysis.settings_folder = file.has_parent_path() ? file.parent_path() : ".";
  analysis.settings.allow_unmatched = request.allow_unmatched;
  if (request.settings) return;
  settings::apply_calibration(analysis.settings_folder, analysis.settings);
  for (const settings::Entry& entry : request.overrides) settings::apply(entry, analysis.settings);
}

Coverage coverage_of(const Compilation& compilation, const model::Pipeline& pipeline) {
  Coverage coverage{.files = compilation.repository.files, .failed = compilation.repository.failed};
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (!script.source->unrendered) coverage.analyzed += script.parsed->analyzed;
    coverage.skipped += script.parsed->skipped;
    coverage.failed += script.parsed->failed;
  }
  for (const auto& [script, matters] : unrendered_scripts(compilation, pipeline)) {
    (matters ? coverage.failed : coverage.skipped) += script->parsed->analyzed;
  }
  coverage.statements = coverage.analyzed + coverage.skipped + coverage.failed;
  return coverage;
}

std::vector<std::string> unbound_placeholders(const model::Pipeline& pipeline) {
  std::set<std::string> found;
  const auto search = [&](std::string_view text) {
    for (auto at = text.find("{{"); at != std::string_view::npos; at = text.find("{{", at + 1)) {
      if (const auto length = placeholder_length(text.substr(at))) found.emplace(text.substr(at + 2, length - 4));
    }
  };
  for (const model::Table& table : pipeline.tables) {
    for (const std::string* text : {&table.name.database, &table.name.schema, &table.name.object, &table.lag.written,
                                    &table.declared_mode_written}) {
      search(*text);
    }
    if (table.warehouse) search(pipeline.warehouses[*table.warehouse].name);
  }
  return {found.begin(), found.end()};
}

void refuse_too_many_tables(const catalog::Catalog& catalog) {
  std::map<std::size_t, std::size_t> by_project;
  for (const catalog::Object* object : catalog.objects()) {
    if (object->kind != catalog::Kind::dynamic_table || object->dropped || object->superseded_by) continue;
    if (++by_project[object->session.project] <= limits::dynamic_tables) continue;
    throw Error(fmt(
        "{}: the project has more than {} dynamic tables, which is the limit for both dtplan and a Snowflake account",
        describe(object->span), limits::dynamic_tables));
  }
}

// A setting may match nothing because the statement that defines its object did not parse. So the error also points to
// the first such statement.
void conclude_or_explain(Analysis& analysis) try { conclude(analysis); } catch (const Error& error) {
  for (const catalog::ParsedScript& script : analysis.compilation->scripts) {
    if (script.parsed->failed == 0 || script.parsed->findings.empty()) continue;
    const Finding& first = script.parsed->findings.front();
    throw Error(fmt("{}\nThe cause may be at {}: {}", error.what(), describe(first.span), first.message));
  }
  throw;
}

project::Repository read_with_edits(project::Request request, const ScriptEdits& edits,
                                    const settings::Settings& settings, const Compilation* earlier) {
  std::optional<project::KnownFiles> known;
  if (earlier) request.known = &known.emplace(earlier->repository.sources);
  project::Repository repository = project::read_repository(request, settings);
  edits.apply_to(repository);
  return repository;
}

// Reads the files unless `read` is given, in which case the edits must already be applied to it.
std::shared_ptr<Compilation> compile_files(const Request& request, const ScriptEdits& edits,
                                           std::optional<project::Repository> read, const Compilation* earlier,
                                           Analysis& analysis) {
  load_settings(request, analysis);
  if (!read) read = read_with_edits(request.input, edits, analysis.settings, earlier);
  const auto compilation = std::make_shared<Compilation>(request, edits, std::move(*read), analysis.settings, earlier);
  analysis.compilation = compilation;
  refuse_too_many_tables(compilation->catalog);
  return compilation;
}

void judge_tables(Compilation& compilation, Analysis& analysis) {
  for (const project::Project& project : compilation.repository.projects)
    analysis.projects.push_back({project.root, project.style, project.scripts.size()});
  analysis.pipeline = compilation.assess();
  analysis.coverage = coverage_of(compilation, analysis.pipeline);
  analysis.unbound = unbound_placeholders(analysis.pipeline);
  conclude_or_explain(analysis);
}

Analysis analyze_edited(const Request& request, const ScriptEdits& edits, std::optional<project::Repository> read,
                        const Compilation* earlier) {
  Analysis analysis;
  const Activity activity("analysing");
  with_deep_stack([&] { judge_tables(*compile_files(request, edits, std::move(read), earlier, analysis), analysis); });
  return analysis;
}

}  // namespace

fs::path analysed_folder(const project::Request& request) {
  if (request.paths.empty() || request.paths.front() == "-") return ".";
  const fs::path first = request.paths.front();
  std::error_code ignored;
  return fs::is_directory(first, ignored) ? first : first.has_parent_path() ? first.parent_path() : ".";
}

std::optional<fs::path> settings_file(const Request& request) {
  return request.config.empty() ? settings::find_settings(analysed_folder(request.input)) : fs::path(request.config);
}

Analysis analyze(const Request& request, project::Repository read, const Analysis& earlier) {
  return analyze_edited(request, {}, std::move(read), earlier.compilation.get());
}

Analysis analyze(const Request& request, const Analysis* earlier) {
  return analyze_edited(request, {}, std::nullopt, earlier ? earlier->compilation.get() : nullptr);
}

std::pair<Analysis, Analysis> analyze_two(const Request& first,
                                          const std::function<Request(const Compilation&)>& second) {
  std::pair<Analysis, Analysis> both;
  const Activity activity("analysing");
  with_deep_stack([&] {
    const auto compilation = compile_files(first, {}, std::nullopt, nullptr, both.first);
    const Request request = second(*compilation);
    parallel_for(2, first.input.jobs, [&](std::size_t side) {
      if (side == 0) return judge_tables(*compilation, both.first);
      judge_tables(*compile_files(request, {}, std::nullopt, compilation.get(), both.second), both.second);
    });
  });
  return both;
}

Analysis trial(const Analysis& base, const Overlay& overlay) {
  const Compilation& earlier = *base.compilation;
  Request request = earlier.request;
  request.allow_unmatched = true;
  project::Request& input = request.input;
  input.prefer_sources |= overlay.prefer_sources;
  const std::string working_folder = fs::current_path();
  for (const auto& [path, text] : overlay.files) input.unsaved[project::resolve(working_folder, path)] = text;
  ScriptEdits edits = earlier.edits;
  edits.append(overlay.scripts);

  const project::Request& was = earlier.request.input;
  std::optional<project::Repository> read;
  if (input.prefer_sources == was.prefer_sources && input.unsaved == was.unsaved)
    overlay.scripts.apply_to(read.emplace(earlier.repository));
  return analyze_edited(request, edits, std::move(read), &earlier);
}

}  // namespace dtplan::analysis

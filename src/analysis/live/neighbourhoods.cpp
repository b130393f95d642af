#include "analysis/live/neighbourhoods.h"

#include <algorithm>
#include <array>

#include "analysis/analyzer.h"
#include "analysis/compilation.h"
#include "base/error.h"
#include "base/text.h"
#include "base/text_change.h"
#include "base/words.h"
#include "knowledge/rule_pages.h"
#include "project/files/ignore.h"
#include "project/files/paths.h"
#include "project/files/trees.h"
#include "project/known_files.h"

namespace dtplan::analysis {
namespace {

// Analysing more than a quarter of the project's text is not much quicker than analysing all of it.
constexpr std::size_t parts_in_a_project = 4;

// These mark a project's root but are not among the source files, so a partial listing has to add them.
constexpr std::array<std::string_view, 3> root_markers = {"dtplan.toml", ".git", "config.py"};

// The key under which an object is indexed. Any text that names the object contains this word.
std::string longest_word(std::string_view name) {
  std::set<std::string> words;
  add_words(name, words);
  return words.empty() ? "" : std::ranges::max(words, {}, &std::string::size);
}

bool changes_a_definition(const catalog::Action& action) {
  using enum catalog::Action::Verb;
  if (const auto* dml = action.statement->as<ast::Dml>())
    return dml->overwrite || dml->verb == ast::Dml::Verb::truncate;
  return action.verb != run && action.verb != grant && action.kind < catalog::Kind::warehouse;
}

// Such a statement changes tables that it does not name.
bool changes_a_container(const catalog::Action& action) {
  using enum catalog::Action::Verb;
  return action.kind >= catalog::Kind::database &&
         (action.is_move() || action.verb == drop || action.verb == copy ||
          (action.verb == create && action.object && action.object->replaced));
}

using Listing = std::map<std::string, std::map<std::string, project::FileTree::Kind>, std::less<>>;

void add_to_listing(std::string_view path, project::FileTree::Kind kind, Listing& listing) {
  for (; path != "/"; path = project::parent_of(path), kind = project::FileTree::Kind::directory) {
    if (!listing[std::string(project::parent_of(path))].emplace(project::name_of(path), kind).second) return;
  }
}

project::Tree listing_only(Listing listing, const project::Tree& tree) {
  // These files were all read before, so git need not be asked which it ignores.
  const project::Tree without_rules = project::routed([tree](const std::string& path) {
    return project::Route{project::ignore_input_owner(path) && !path.ends_with("/.git") ? nullptr : tree, path};
  });
  return project::with_listing(without_rules, [listing = std::move(listing), tree](const std::string& folder) {
    const auto found = listing.find(folder);
    auto kinds = found == listing.end() ? Listing::mapped_type() : found->second;
    for (const std::string_view marker : root_markers) {
      if (const auto kind = tree->kind(project::child_of(folder, marker)); kind != project::FileTree::Kind::missing)
        kinds.emplace(marker, kind);
    }
    std::vector<project::FileTree::Entry> entries;
    entries.reserve(kinds.size());
    for (const auto& [name, kind] : kinds) entries.push_back({.name = name, .kind = kind});
    return entries;
  });
}

}  // namespace

bool Neighbourhoods::looks_only_upstream(std::string_view rule) {
  constexpr auto look_further = std::to_array<std::string_view>(
      {"downstream-never-refreshes", "lag-unreachable", "manual-upstream", "waiver-unused", "definition-unknown"});
  if (std::ranges::contains(look_further, rule)) return false;
  const std::string_view group = knowledge::find_rule(rule)->group;
  if (group == "project") return rule == "broken-template" || rule == "unbound-condition" || rule == "contract-broken";
  return group != "cost" && group != "pipelines";
}

Neighbourhoods::Neighbourhoods(std::shared_ptr<const Analysis> whole)
    : whole_(std::move(whole)), working_folder_(std::filesystem::current_path()) {
  list_files();
  list_makers();
  list_readers();
  list_properties();
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (!files_[i].is_optional) needed_.push_back(i);
  }
}

std::optional<std::size_t> Neighbourhoods::file_of(const SourceFile* source) const {
  const auto found = source ? by_path_.find(source->path()) : by_path_.end();
  return found == by_path_.end() ? std::nullopt : std::optional(found->second);
}

void Neighbourhoods::list_files() {
  const project::Repository& repository = whole_->compilation->repository;
  for (const auto& source : repository.sources) {
    if (!by_path_.try_emplace(source->path(), files_.size()).second) continue;
    const std::string extension = project::extension_of(source->path());
    const bool stands_alone = extension == "csv" || extension == "py" || extension == "ipynb";
    files_.push_back({.source = source, .is_optional = stands_alone || source->text().empty()});
    bytes_ += source->text().size();
  }
  for (const project::Project& project : repository.projects) {
    std::optional<std::size_t> newest_migration;
    for (const project::Script& script : project.scripts) {
      const auto file = file_of(script.file);
      if (!file) continue;
      files_[*file].scripts.push_back(&script);
      files_[*file].is_optional |= project::extension_of(script.file->path()) == "sql";
      if (script.deployment == project::Deployment::versioned) newest_migration = file;
    }
    if (newest_migration) files_[*newest_migration].is_optional = false;  // otherwise an older one would look unapplied
  }
}

void Neighbourhoods::list_makers() {
  const Compilation& compilation = *whole_->compilation;
  const auto add = [&](std::string_view name, const SourceFile* source) {
    const auto file = file_of(source);
    if (!file || name.empty()) return;
    auto& makers = makers_[longest_word(name)];
    if (makers.empty() || makers.back() != *file) makers.push_back(*file);
  };
  for (const catalog::Action& action : compilation.catalog.actions()) {
    const SourceFile* source = action.session.script->file;
    if (const auto file = changes_a_container(action) ? file_of(source) : std::nullopt)
      files_[*file].is_optional = false;
    if (!changes_a_definition(action)) continue;
    if (action.name) add(action.session.written(*action.name).object, source);
    for (const catalog::Object* object : {action.object, action.other}) {
      if (object && !action.statement->as<ast::Create>()) add(object->name.object, source);
    }
    if (const auto* alter = action.statement->as<ast::Alter>()) {
      if (const auto* rename = std::get_if<ast::Alter::Rename>(&alter->action))
        add(action.session.written(rename->to).object, source);
    }
  }
  for (const catalog::ParsedScript& script : compilation.scripts) {
    for (const std::string& table : resolve::find_run_time_changes({&script, 1}).tables)
      add(table, script.source->file);
    if (script.source->deployment == project::Deployment::dbt)
      add(project::stem_of(script.source->file->path()), script.source->file);  // `ref` names a model by its file
  }
  for (const File& file : files_) {
    if (file.is_optional && file.scripts.empty()) add(project::stem_of(file.source->path()), file.source.get());
  }
}

// A table's finding may be located in a view that it reads.
void Neighbourhoods::list_readers() {
  const catalog::Catalog& catalog = whole_->compilation->catalog;
  for (const model::Table& table : whole_->pipeline.tables) {
    const auto reader = file_of(catalog.all()[table.object].session.script->file);
    for (const std::size_t id : whole_->pipeline.dependencies_of(table)) {
      const catalog::Object& read = catalog.all()[id];
      if (!reader || (read.kind != catalog::Kind::view && !read.body)) continue;
      if (const auto file = file_of(read.session.script->file); file && file != reader)
        files_[*file].readers.push_back(*reader);
    }
  }
}

// Links each dbt model to the YAML files that mention it. Large projects have one for each model or folder, and loading
// them all would be slow.
void Neighbourhoods::list_properties() {
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const SourceFile& source = *files_[i].source;
    if (!project::is_yaml(source.path()) || project::name_of(source.path()) == "dbt_project.yml") continue;
    if (!files_[i].scripts.empty() || !source.text().contains("models:") || source.text().contains("sources")) continue;
    std::set<std::string> words;
    add_words(source.text(), words);
    for (const std::string& word : words) {
      const auto makers = makers_.find(word);
      if (makers == makers_.end()) continue;
      for (const std::size_t model : makers->second) files_[model].properties.push_back(i);
      files_[i].is_optional = true;
    }
  }
}

// Matches words instead of names, since the edited text has not been parsed. This may include too much, never too
// little.
std::optional<Neighbourhoods::Part> Neighbourhoods::part_around(std::size_t file, const Texts& unsaved) const {
  Part part{.files = {needed_.begin(), needed_.end()}};
  std::size_t bytes = 0;
  for (const std::size_t needed : needed_) bytes += files_[needed].source->text().size();

  std::vector<std::size_t> pending = files_[file].readers;
  pending.push_back(file);
  // Files edited since the whole project was analysed may define new names, so include them too.
  for (const auto& [path, text] : unsaved) {
    const auto known = by_path_.find(project::relative_to(working_folder_, path));
    if (known != by_path_.end() && files_[known->second].source->text() != text) pending.push_back(known->second);
  }
  for (FlatSet<std::size_t> seen; !pending.empty();) {
    const std::size_t next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const File& reached = files_[next];
    const auto edited = unsaved.find(project::resolve(working_folder_, reached.source->path()));
    const std::string_view text = edited == unsaved.end() ? reached.source->text() : edited->second;
    if (part.files.insert(next).second) bytes += text.size();
    for (const std::size_t yaml : reached.properties) {
      if (part.files.insert(yaml).second) bytes += files_[yaml].source->text().size();
    }
    if (bytes > bytes_ / parts_in_a_project) return std::nullopt;

    std::set<std::string> words;
    add_words(text, words);
    for (const project::Script* script : reached.scripts) {
      if (script->sql.text() != text) add_words(script->sql.text(), words);
    }
    for (const std::string& word : words) {
      const auto makers = part.words.insert(word).second ? makers_.find(word) : makers_.end();
      if (makers != makers_.end()) pending.append_range(makers->second);
    }
  }
  return part;
}

Analysis Neighbourhoods::analyze_part(const Part& part, const Texts& unsaved) const {
  const Compilation& compilation = *whole_->compilation;
  SourceFiles sources;
  sources.reserve(part.files.size());
  Listing listing;
  for (const std::size_t file : part.files) {
    sources.push_back(files_[file].source);
    add_to_listing(project::resolve(working_folder_, sources.back()->path()), project::FileTree::Kind::file, listing);
  }
  auto settings = std::make_shared<settings::Settings>(whole_->settings);
  settings->project.columns = {};
  Request request = compilation.request;
  request.settings = settings;
  request.allow_unmatched = true;
  request.input.columns.clear();
  request.input.jobs = 1;
  request.input.unsaved = unsaved;
  request.input.prefer_sources = true;
  request.input.tree = listing_only(std::move(listing), project::disk());

  project::Request reading = request.input;
  const project::KnownFiles known(sources);
  reading.known = &known;
  project::Repository repository = project::read_repository(reading, *settings);
  repository.outside.unfollowed = compilation.repository.outside.unfollowed;
  for (const auto& [name, table] : compilation.repository.outside.tables) {
    if (part.words.contains(name.object) || part.words.contains(longest_word(name.object)))
      repository.outside.tables.insert_or_assign(name, table);
  }
  return analyze(request, std::move(repository), *whole_);
}

std::optional<Neighbourhoods::Early> Neighbourhoods::after_edit(const std::string& path, const Texts& unsaved) const
    try {
  const std::string shown = project::relative_to(working_folder_, path);
  const auto file = by_path_.find(shown);
  if (file == by_path_.end() || files_[file->second].scripts.empty()) return std::nullopt;
  // With a manifest, dtplan cannot tell which macros the file needs.
  const auto follows_manifest = [](const ProjectSummary& project) { return project.style.contains("manifest"); };
  if (std::ranges::any_of(whole_->projects, follows_manifest)) return std::nullopt;
  const auto part = part_around(file->second, unsaved);
  if (!part) return std::nullopt;

  Early early{.part = analyze_part(*part, unsaved)};
  const SourceFiles& sources = early.part.compilation->repository.sources;
  const auto edited = std::ranges::find(sources, shown, &SourceFile::path);
  if (edited == sources.end()) return std::nullopt;
  for (const Finding& finding : early.part.findings) {
    // A macro may have generated a model's name, which matching words could not find.
    if (finding.rule == "missing-model" && finding.severity != Severity::note) return std::nullopt;
    if (looks_only_upstream(finding.rule)) early.findings.push_back(finding);
  }
  const TextChange change(files_[file->second].source->text(), (*edited)->text());
  const auto in_file = [&](const Finding& finding) { return finding.span && finding.span.file->path() == shown; };
  for (const Finding& finding : whole_->findings | std::views::filter(in_file)) {
    if (looks_only_upstream(finding.rule) || change.touches(finding.span)) continue;
    early.findings.push_back(finding);
    early.findings.back().span = change.moved(finding.span, **edited);
  }
  std::ranges::stable_sort(early.findings, comes_before, &Finding::span);
  return early;
} catch (const Error&) {
  return std::nullopt;  // the analysis of the whole will say what is wrong
}

}  // namespace dtplan::analysis

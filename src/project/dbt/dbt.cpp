#include <algorithm>
#include <utility>

#include "base/text.h"
#include "project/dbt/columns.h"
#include "project/dbt/context.h"
#include "project/dbt/figures.h"
#include "project/dbt/lone_model.h"
#include "project/dbt/manifest.h"
#include "project/dbt/stages.h"
#include "project/files/paths.h"
#include "project/sql_text.h"
#include "project/styles.h"

namespace dtplan::project {
namespace dbt {
namespace {

void add_scripts(const Project& project, const std::string& style) {
  for (Script& script : statements(project)) project.workspace.add(project.root, style, std::move(script));
  for (const Model& model : project.models) {
    if (model.materialized() == "ephemeral") project.workspace.note_scripted(*model.file);
  }
  note_side_effects(project);
}

// The catalog that the user named, or else the one that dbt wrote beside its manifest.
std::string find_catalog(const Project& project, const std::string& manifest) {
  for (const File& file : project.workspace.files_under(project.root)) {
    if (file.named && name_of(file.path) == "catalog.json") return file.path;
  }
  return child_of(parent_of(manifest), "catalog.json");
}

void read_catalog(const Project& project, const std::string& path) {
  const Node catalog = load_catalog(project.workspace, path);
  take_source_columns(project, catalog);
  record_figures(project, catalog);
}

bool calls(std::string_view text, std::string_view function) {
  for (auto open = text.find("{{"); open != text.npos; open = text.find("{{", open + 2)) {
    const std::size_t at = text.find_first_not_of("- \t\r\n", open + 2);
    if (word_at(text, at) == function && trim(text.substr(at + function.size(), 16)).starts_with('(')) return true;
  }
  return false;
}

bool may_be_manifest(Workspace& workspace, const File& file) {
  const bool likely = name_of(file.path).contains("manifest") || file.named;
  return !file.claimed && likely && extension_of(file.path) == "json" && is_manifest(workspace, file.path);
}

// The path of the manifest that the user named, or else of the one in the target folder, and whether it was named.
// Other manifests are ignored, since they are usually old copies.
std::pair<std::string, bool> find_manifest(const Project& project) {
  Workspace& workspace = project.workspace;
  const Node& folder = project.packages.front().settings["target-path"];
  std::pair found(resolve(project.root, folder ? folder.text : "target") + "/manifest.json", false);
  for (File& file : workspace.files_under(project.root)) {
    if (is_within(file.path, parent_of(found.first)) && !file.named) file.claimed = true;
  }
  for (File& file : workspace.files_under(project.root)) {
    if (!may_be_manifest(workspace, file)) continue;
    file.claimed = true;
    if (file.named) found = {file.path, true};
  }
  return found;
}

void read_source_tree(Workspace& workspace, const std::string& root) {
  Project project(workspace, root);
  load_source_tree(project);
  add_builtin_macros(project);
  load_target(project);
  const auto [path, named] = find_manifest(project);
  const auto manifest = workspace.is_file(path) ? Manifest::load(workspace, path) : std::nullopt;
  if (manifest) manifest->supply_context(project);
  configure(project);

  // A manifest holds the SQL for one target and one set of variables, which may not be those that the user gives.
  const bool as_written =
      workspace.target().empty() && workspace.request.variables.empty() && workspace.settings.variables.empty();
  const bool fresh = manifest && !manifest->is_stale(project, named);
  const bool follow = manifest && (named || (fresh && as_written && !workspace.request.prefer_sources));
  if (follow) manifest->replace_models(project);
  compile(project);
  if (manifest && !follow) manifest->fill_gaps(project);
  read_catalog(project, find_catalog(project, path));
  add_scripts(project, follow ? "dbt manifest" : "dbt");
}

void read_manifest_alone(Workspace& workspace, const std::string& path) {
  const auto manifest = Manifest::load(workspace, path);
  if (!manifest) return;
  const std::string_view folder = parent_of(path);
  Project project(workspace, std::string(name_of(folder) == "target" ? parent_of(folder) : folder));
  add_builtin_macros(project);
  load_target(project);
  manifest->supply_context(project);
  manifest->replace_models(project);
  compile(project);
  // Claim the models' files and dbt's generated SQL, so that they are not read again as loose scripts.
  for (const Model& model : project.models) {
    if (File* file = workspace.find(resolve(project.root, model.path))) file->claimed = true;
  }
  for (File& file : workspace.files_under(std::string(folder))) file.claimed = file.claimed || file.generated;
  read_catalog(project, find_catalog(project, path));
  add_scripts(project, "dbt manifest");
}

}  // namespace

bool is_written_for_dbt(const SourceFile& file) {
  const std::string_view text = file.text();
  if (!calls(text, "config") && !calls(text, "ref") && !calls(text, "source")) return false;
  return text.contains("_hook") || !find_definition(text, Objects::any);
}

bool is_lone_model(const SourceFile& file) {
  return calls(file.text(), "config") && file.text().contains("dynamic_table") && is_written_for_dbt(file);
}

Script read_lone_model(Workspace& workspace, const SourceFile& file) {
  Project project(workspace, workspace.working_folder());
  const std::string name(file.path() == standard_input_name ? "model" : stem_of(file.path()));
  project.parse_code(project.models.emplace_back(Model{.name = name, .fqn = {"", name}, .file = &file}));
  add_builtin_macros(project);
  load_target(project);
  configure(project);
  compile(project);
  auto scripts = statements(project);
  return scripts.empty() ? Script{.file = &file, .deployment = Deployment::dbt} : std::move(scripts.front());
}

}  // namespace dbt

void read_dbt(Workspace& workspace) {
  std::vector<std::string> roots;
  for (const File& file : workspace.files()) {
    if (!file.generated && name_of(file.path) == "dbt_project.yml") roots.emplace_back(parent_of(file.path));
  }
  // Outer projects come first, since they claim the packages that are installed within them.
  std::ranges::stable_sort(roots, {}, &std::string::size);
  for (const std::string& root : roots) {
    if (std::exchange(workspace.find(child_of(root, "dbt_project.yml"))->claimed, true)) continue;
    workspace.mark_root(root);
    dbt::read_source_tree(workspace, root);
  }
  for (File& file : workspace.files()) {
    if (!dbt::may_be_manifest(workspace, file)) continue;
    file.claimed = true;
    dbt::read_manifest_alone(workspace, file.path);
  }
}

}  // namespace dtplan::project

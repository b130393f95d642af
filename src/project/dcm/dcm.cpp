#include <algorithm>

#include "base/encoding.h"
#include "base/parallel.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/files/walk.h"
#include "project/scripts/unfollowed.h"
#include "project/sql_text.h"
#include "project/styles.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project {
namespace {

const Node* named(const Node& map, std::string_view name) {
  const auto found =
      std::ranges::find_if(map.children, [&](const Node& entry) { return equal_ignoring_case(entry.key, name); });
  return found == map.children.end() ? nullptr : &*found;
}

void check_name(Workspace& workspace, const Node& name, const Node& map, std::string_view what) {
  if (!name || !map || named(map, name.text)) return;
  report_broken(workspace, "as a DCM manifest", {fmt("there is no {} `{}`", what, name.text), name.span}, Secrets::none,
                Confidence::likely);
}

void set_variables(ScriptRenderer& project, const Node& manifest) {
  const Node& targets = manifest["targets"];
  const Node& templating = manifest["templating"];
  // The first version of the manifest has its configurations at the top, and no targets.
  const Node& configurations = templating ? templating["configurations"] : manifest["configurations"];
  check_name(project.workspace, manifest["default_target"], targets, "target");
  const auto configuration_of = [&](std::string_view name) {
    const Node* target = named(targets, name);
    if (target) check_name(project.workspace, (*target)["templating_config"], configurations, "configuration");
    return named(configurations, target ? (*target)["templating_config"].text : name);
  };
  std::string target = project.workspace.target();
  std::vector<std::string> offered;
  for (const Node& entry : (targets ? targets : configurations).children) offered.push_back(entry.key);
  if (!project.workspace.offers_target(offered)) target = manifest["default_target"].text;
  if (target.empty() && offered.size() == 1) target = offered.front();
  project.variables.set_all(templating["defaults"]);
  if (const Node* configuration = configuration_of(target)) project.variables.set_all(*configuration);
}

void read_dcm_project(Workspace& workspace, const std::string& root, const std::string& manifest_path) {
  ScriptRenderer project(workspace, root);
  project.always_jinja = true;
  const Node manifest = load_yaml(workspace, manifest_path).value_or(Node());
  set_variables(project, manifest);

  const bool has_sources = workspace.tree().kind(child_of(root, "sources")) == FileTree::Kind::directory;
  std::vector<std::string> definitions;
  for (File& file : workspace.files_under(root)) {
    const std::string_view inside = below(file.path, root);
    const bool is_macro = inside.starts_with("sources/macros/") || (!has_sources && inside.starts_with("macros/"));
    const bool is_definition =
        inside.starts_with(has_sources ? "sources/definitions/" : "definitions/") && extension_of(file.path) == "sql";
    if (file.claimed || (!is_macro && !is_definition)) continue;
    file.claimed = true;
    if (is_macro) project.add_macros(file.path);
    if (!is_macro) definitions.push_back(file.path);
  }
  std::vector<std::optional<Script>> scripts(definitions.size());
  parallel_for(scripts.size(), workspace.request.jobs,
               [&](std::size_t i) { scripts[i] = project.script(definitions[i], Deployment::dcm); });
  for (auto& script : scripts) {
    if (script) workspace.add(root, "DCM", std::move(*script));
  }
}

// Sets aside files of DEFINE statements outside `sources/definitions`, since nothing would run them. Other SQL in the
// project, such as a script to run before deploying, is still read as a loose script.
void set_aside_stray_definitions(Workspace& workspace, const std::string& root) {
  if (workspace.tree().kind(child_of(root, "sources")) != FileTree::Kind::directory) return;
  for (File& file : workspace.files_under(root)) {
    if (file.claimed || file.named || file.generated || extension_of(file.path) != "sql") continue;
    const SourceFile* source = workspace.load(file.path);
    const std::string text = source ? without_comments(source->text()) : "";
    const auto first = find_definition(text, Objects::any);
    if (first && equal_ignoring_case(word_at(text, *first), "define"))
      set_aside(workspace, file, "DCM deploys only the definitions under `sources/definitions`");
  }
}

}  // namespace

// Native apps also have a manifest.yml, so the file must say DCM_PROJECT. The text is searched, not parsed, so that a
// manifest with broken YAML is still found and reported.
bool is_dcm_root(Workspace& workspace, const std::string& folder) {
  const std::string path = child_of(folder, "manifest.yml");
  return workspace.is_file(path) && upper(decode_text(workspace.tree().head(path, 1U << 20U))).contains("DCM_PROJECT");
}

void read_dcm(Workspace& workspace) {
  std::vector<std::string> roots;
  for (File& file : workspace.files()) {
    if (file.claimed || file.generated || name_of(file.path) != "manifest.yml") continue;
    const std::string root(parent_of(file.path));
    if (!is_dcm_root(workspace, root)) continue;
    file.claimed = true;
    workspace.mark_root(root);
    read_dcm_project(workspace, root, file.path);
    roots.push_back(root);
  }
  // Only dbt and DCM claim files through links, and both have now run, so each such file's name can be chosen.
  choose_among_aliases(workspace);
  for (const std::string& root : roots) set_aside_stray_definitions(workspace, root);
}

}  // namespace dtplan::project

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "project/dbt/context.h"
#include "project/dbt/stages.h"
#include "project/files/paths.h"
#include "project/files/walk.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project::dbt {
namespace {

struct Found {
  std::string path;
  std::string folder;  // the one of the package's `...-paths` that holds it
};

class PackageLoader {
 public:
  PackageLoader(Project& project, Package& package, std::span<File> files)
      : project_(project), workspace_(project.workspace), package_(package), files_(files) {}

  void load() {
    for (const Found& file : claim("macro-paths", "macros")) load_macros(file.path);
    for (const Found& file : claim("model-paths", "models", "source-paths")) add("model", file);
    for (const Found& file : claim("seed-paths", "seeds", "data-paths")) add("seed", file);
    for (const Found& file : claim("snapshot-paths", "snapshots")) add("snapshot", file);
    // dbt creates nothing from these.
    claim("test-paths", "tests");
    claim("analysis-paths", "analyses");

    std::vector<Node> properties(yaml_files_.size());
    parallel_for(properties.size(), workspace_.request.jobs,
                 [&](std::size_t i) { properties[i] = load_yaml(workspace_, yaml_files_[i]).value_or(Node()); });
    package_.properties = std::move(properties);
    project_.configuration_files.append_range(yaml_files_);
  }

 private:
  std::vector<Found> claim(std::string_view key, const std::string& usual, std::string_view older_key = {}) {
    const Node& given = package_.settings[key] ? package_.settings[key] : package_.settings[older_key];
    std::vector<Found> found;
    for (const std::string& name : given ? given.texts() : std::vector{usual}) {
      const std::string folder = resolve(package_.root, name);
      for (File& file : files_) {
        if (file.claimed || !is_within(file.path, folder)) continue;
        const std::string extension = extension_of(file.path);
        if (extension != "sql" && extension != "py" && extension != "csv" && !is_yaml(file.path)) continue;
        file.claimed = true;
        found.push_back({file.path, folder});
      }
    }
    return found;
  }

  void load_macros(const std::string& path) {
    const SourceFile* file = extension_of(path) == "sql" ? workspace_.load(path) : nullptr;
    if (!file) return;
    project_.configuration_files.push_back(path);
    try {
      project_.add_macros(package_.name, jinja::parse_template(MappedText(*file)));
    } catch (const jinja::Error& error) {
      // In someone else's package, it matters only to a model that calls it, and that model will say so.
      if (package_.name != project_.name) return;
      workspace_.count_failure();
      report_template(workspace_, error, true);
    }
  }

  void add(const std::string& resource_type, const Found& file) {
    if (is_yaml(file.path)) return yaml_files_.push_back(file.path);
    if ((extension_of(file.path) == "csv") != (resource_type == "seed")) return;
    Model model{.resource_type = resource_type,
                .package = package_.name,
                .name = std::string(stem_of(file.path)),
                .path = file.path,
                .fqn = {package_.name}};
    for (const std::string_view part : split(below(file.path, file.folder), '/')) model.fqn.emplace_back(part);
    model.fqn.back() = model.name;
    project_.models.push_back(std::move(model));
  }

  Project& project_;
  Workspace& workspace_;
  Package& package_;
  std::span<File> files_;
  std::vector<std::string> yaml_files_;
};

void load_package(Project& project, const std::string& root, std::span<File> files) {
  const std::string path = child_of(root, "dbt_project.yml");
  Package& package = project.packages.emplace_back(Package{.root = root});
  package.settings = load_yaml(project.workspace, path).value_or(Node());
  if (package.settings && package.settings.kind != Node::Kind::map) {
    report_broken(project.workspace, "as a dbt project", {"expected keys such as `name:`", package.settings.span},
                  Secrets::none);
  }
  package.name = package.settings["name"] ? package.settings["name"].text : name_of(root);
  if (project.packages.size() == 1) project.name = package.name;
  project.configuration_files.push_back(path);
  PackageLoader(project, package, files).load();
}

// They lie in a folder that the search for files leaves out.
void load_installed_packages(Project& project) {
  Workspace& workspace = project.workspace;
  const Node& configured = project.packages.front().settings["packages-install-path"];
  const std::string folder = resolve(project.root, configured ? configured.text : "dbt_packages");
  if (workspace.tree().kind(folder) != FileTree::Kind::directory) return;
  for (File& file : workspace.files_under(folder)) file.claimed = true;
  auto entries = workspace.tree().list(folder);
  std::ranges::sort(entries, {}, &FileTree::Entry::name);
  for (const auto& entry : entries) {
    const std::string root = child_of(folder, entry.name);
    if (!workspace.is_file(child_of(root, "dbt_project.yml"))) continue;
    std::vector<File> files = walk_all(workspace, root);
    load_package(project, root, files);
  }
}

// A snapshot's file wraps its config and query in a block that bears its name.
void unwrap_snapshot(Model& model) {
  const auto block = std::ranges::find(model.code->body, jinja::Statement::Kind::macro, &jinja::Statement::kind);
  if (block == model.code->body.end()) return;
  model.name = block->name;
  model.fqn.push_back(model.name);
  jinja::Block body = std::move(block->blocks.front());
  model.code->body = std::move(body);
}

void load_code(Project& project, Model& model) {
  Workspace& workspace = project.workspace;
  const bool is_sql = extension_of(model.path) == "sql";
  model.file = is_sql ? workspace.load_definitions(model.path) : nullptr;
  if (model.file) {
    project.parse_code(model);
  } else {
    model.file = workspace.keep(workspace.shown(model.path), "");
    if (is_sql) model.unrendered = Label{{model.file}, "its file is too large"};
  }
  if (model.code && model.resource_type == "snapshot") unwrap_snapshot(model);
  const auto package = std::ranges::find(project.packages, model.package, &Package::name);
  if (is_within(model.path, package->root)) model.path = std::string(below(model.path, package->root));
}

const Node& chosen_output(Project& project, Context& context, const Node& profile) {
  Workspace& workspace = project.workspace;
  std::vector<std::string> names;
  for (const Node& output : profile["outputs"].children) names.push_back(output.key);
  std::string name = workspace.target();
  if (!workspace.offers_target(names) && !names.empty()) {
    name = profile["target"] ? context.rendered(profile["target"].value(), {}).text() : "default";
  }
  const auto found = std::ranges::find_if(names, [&](const auto& known) { return equal_ignoring_case(known, name); });
  if (found != names.end()) name = *found;
  if (!name.empty()) project.target.set("name", name);
  return profile["outputs"][name];
}

Node load_profiles(Project& project) {
  Workspace& workspace = project.workspace;
  for (const std::string_view name :
       {"profiles.yml", "profiles/profiles.yml", ".dbt/profiles.yml", "../profiles.yml"}) {
    const std::string path = resolve(project.root, name);
    if (is_within(path, project.root) ? workspace.is_file(path) : workspace.find(path) != nullptr) {
      if (File* file = workspace.find(path)) file->claimed = true;
      return load_yaml(workspace, path, Secrets::possible).value_or(Node());
    }
  }
  return {};
}

}  // namespace

void load_source_tree(Project& project) {
  load_package(project, project.root, project.workspace.files_under(project.root));
  load_installed_packages(project);
  parallel_for(project.models.size(), project.workspace.request.jobs,
               [&](std::size_t i) { load_code(project, project.models[i]); });
}

void load_target(Project& project) {
  const auto& settings = project.workspace.settings.project;
  if (!settings.database.empty()) project.target.set("database", settings.database);
  if (!settings.schema.empty()) project.target.set("schema", settings.schema);
  project.target.set("type", "snowflake");

  Model nobody{.package = project.name};
  Context context(project, nobody, Context::Phase::configure);
  const Node profiles = project.packages.empty() ? Node() : load_profiles(project);
  const std::string profile = project.packages.empty() ? "" : project.packages.front().settings["profile"].text;
  const Node& output = chosen_output(project, context, profiles[profile]);
  // Nothing else of a profile is looked at, least of all its credentials.
  for (const std::string key : {"name", "database", "schema", "warehouse", "role"}) {
    if (output[key] && key != "name") project.target.set(key, context.rendered(output[key].value(), {}));
    if (const auto given = project.variables.given("target." + key)) project.target.set(key, *given);
  }
}

}  // namespace dtplan::project::dbt

#include <algorithm>
#include <utility>

#include "base/encoding.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "project/dbt/stages.h"
#include "project/files/paths.h"
#include "project/files/walk.h"
#include "project/sql_text.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project::dbt {
namespace {

struct Found {
  std::string path;
  std::string folder;  // the folder from `model-paths` or the like that holds it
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
    // dbt creates nothing from tests and analyses. Claiming them keeps them from being read as loose scripts.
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
      // A broken macro in an installed package matters only if a model calls it, and then that call is reported.
      if (package_.name != project_.name) return;
      workspace_.count_failure();
      report_template(workspace_, error, true);
      const Label fault{error.span, fmt("the file of a macro that it calls is broken: {}", error.what())};
      constexpr std::string_view keyword = "macro ";
      const std::string_view text = file->text();
      for (std::size_t at = 0; (at = text.find(keyword, at)) != std::string_view::npos;) {
        at += keyword.size();
        project_.broken_macros.emplace(word_at(text, std::min(text.find_first_not_of(' ', at), text.size())), fault);
      }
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
  } else if (const Node& models = package.settings["models"]; models && package.settings["name"].text.empty()) {
    report_broken(project.workspace, "as a dbt project", {"`models:` needs the project's `name:`", models.key_span},
                  Secrets::none);
  }
  package.name = package.settings["name"] ? package.settings["name"].text : name_of(root);
  if (project.packages.size() == 1) project.name = package.name;
  project.configuration_files.push_back(path);
  PackageLoader(project, package, files).load();
}

// The search for files skips `dbt_packages`, so each package's folder is walked here.
void load_installed_packages(Project& project) {
  Workspace& workspace = project.workspace;
  const Node& configured = project.packages.front().settings["packages-install-path"];
  const std::string folder = resolve(project.root, configured ? configured.text : "dbt_packages");
  const auto has = [&](std::string_view name) { return project.workspace.is_file(resolve(project.root, name)); };
  project.may_lack_packages = (has("packages.yml") || has("dependencies.yml")) &&
                              project.workspace.tree().kind(folder) != FileTree::Kind::directory;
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

// Makes a model of each `{% snapshot NAME %}` block, since one file may hold several. The parser reads them as macros.
void unwrap_snapshots(std::vector<Model>& models) {
  std::vector<Model> unwrapped;
  unwrapped.reserve(models.size());
  for (Model& model : models) {
    const auto is_block = [](const jinja::Statement& statement) {
      return statement.kind == jinja::Statement::Kind::macro;
    };
    if (model.resource_type != "snapshot" || !model.code || std::ranges::none_of(model.code->body, is_block)) {
      unwrapped.push_back(std::move(model));
      continue;
    }
    for (jinja::Statement& block : std::exchange(model.code->body, {})) {
      if (!is_block(block)) continue;
      Model& snapshot = unwrapped.emplace_back(model);
      snapshot.fqn.push_back(snapshot.name = block.name);
      snapshot.code->body = std::move(block.blocks.front());
    }
  }
  models = std::move(unwrapped);
}

// dbt takes only literals in `dbt.config(...)`, so the value can be read without running the model.
std::string materialization_in_python(std::string_view code) {
  const std::size_t key = code.find("materialized", code.find("dbt.config("));
  const std::size_t quote = code.find_first_of("'\"", code.find_first_of("=:", key));
  return quote == code.npos ? "" : std::string(word_at(code, quote + 1));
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
  if (extension_of(model.path) == "py") {
    model.python_materialization =
        materialization_in_python(decode_text(workspace.tree().read(model.path, limits::file_bytes).value_or("")));
  }
  const auto package = std::ranges::find(project.packages, model.package, &Package::name);
  if (is_within(model.path, package->root)) model.path = std::string(below(model.path, package->root));
}

}  // namespace

void load_source_tree(Project& project) {
  load_package(project, project.root, project.workspace.files_under(project.root));
  load_installed_packages(project);
  parallel_for(project.models.size(), project.workspace.request.jobs,
               [&](std::size_t i) { load_code(project, project.models[i]); });
  unwrap_snapshots(project.models);
}

}  // namespace dtplan::project::dbt

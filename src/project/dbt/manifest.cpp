#include "project/dbt/manifest.h"

#include <algorithm>
#include <cstdlib>

#include "base/encoding.h"
#include "base/parallel.h"
#include "base/text.h"
#include "jinja/error.h"
#include "project/dbt/figures.h"
#include "project/dbt/stages.h"
#include "project/files/paths.h"

namespace dtplan::project::dbt {
namespace {

constexpr long newest_known_version = 12;
constexpr std::int64_t checkout_seconds = 5;  // files that one git checkout writes may differ this much in age

bool is_wanted(std::size_t depth, std::string_view key) {
  if (depth == 1) return key == "metadata" || key == "nodes" || key == "sources" || key == "macros";
  if (depth == 2)
    return !key.starts_with("test.") && !key.starts_with("macro.dbt.") && !key.starts_with("macro.dbt_snowflake.");
  return (depth != 3 || key != "unrendered_config") && ((depth != 3 && depth != 5) || key != "description");
}

const Node& either(const Node& node, std::string_view key, std::string_view older_key) {
  return node[key] ? node[key] : node[older_key];
}

const Node& compiled_of(const Node& node) { return either(node, "compiled_code", "compiled_sql"); }

std::string path_of(const Node& node) {
  std::string path = node["original_file_path"].text;
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::string file_key(std::string_view package, std::string_view path) { return fmt("{}:{}", package, path); }

bool same_code(const Model& model, const Node& node) {
  const auto normal = [](std::string_view text) {
    std::string result(trim(text));
    std::erase_if(result, [](char c) { return c == '\r' || c == '\n'; });
    return result;
  };
  return normal(model.file->text()) == normal(either(node, "raw_code", "raw_sql").text);
}

Relation relation_of(const Node& node, const Node& identifier) {
  const std::string& written = node["relation_name"].text;
  const auto quoted = [&](const std::string& part) { return written.contains('"' + part + '"'); };
  const std::string& name = identifier ? identifier.text : node["name"].text;
  return {node["database"].text,         node["schema"].text,         name,
          quoted(node["database"].text), quoted(node["schema"].text), quoted(name)};
}

// Finds a literal setting in the source tree that differs in the manifest.
std::optional<Label> changed_setting(const Model& model, const Node& node) {
  for (const std::string_view key :
       {"materialized", "target_lag", "refresh_mode", "scheduler", "snowflake_warehouse", "refresh_warehouse"}) {
    const Setting* setting = model.setting(key);
    if (!setting || setting->span.text().contains('{') || setting->span.file == model.file) continue;
    if (!equal_ignoring_case(setting->value.text(), node["config"][key].text)) {
      return Label{setting->span, fmt("`{}` of `{}` has changed", key, model.name)};
    }
  }
  return std::nullopt;
}

// Whether the model is a dynamic table only under a guess, such as another target, and the manifest does not show that.
bool is_dynamic_elsewhere(const Model& model, const Node* node) {
  if (!model.guess || !model.is_dynamic_table()) return false;
  return !node || (same_code(model, *node) && (*node)["config"]["materialized"].text != "dynamic_table");
}

// Builds a model from a manifest node. `known` is the same model in the source tree, or null; findings point into its
// file.
Model model_of(const Project& project, const Node& node, Model* known) {
  Model model{.resource_type = node["resource_type"].text,
              .package = node["package_name"].text,
              .name = node["name"].text,
              .version = node["version"].text,
              .latest = !node["latest_version"] || node["version"].text == node["latest_version"].text,
              .path = path_of(node),
              .fqn = node["fqn"].texts(),
              .relation = relation_of(node, node["alias"])};
  for (const Node& entry : node["config"].children) {
    const Setting* written = known ? known->setting(entry.key) : nullptr;
    if (entry && (entry.kind != Node::Kind::map || entry.key == "contract" || entry.key == "column_types"))
      model.config[entry.key] = {entry.value(), written ? written->span : Span()};
  }
  model.columns = known && known->columns ? known->columns : &node["columns"];
  if (const Node& compiled = compiled_of(node)) model.compiled = compiled.text;
  if (known && (model.resource_type != "model" || same_code(*known, node))) {
    model.file = known->file;
  } else {
    const bool installed = !project.name.empty() && model.package != project.name;
    const std::string folder = installed ? fmt("{}/dbt_packages/{}", project.root, model.package) : project.root;
    model.file = project.workspace.keep(project.workspace.shown(resolve(folder, model.path)),
                                        either(node, "raw_code", "raw_sql").text);
  }
  if (model.resource_type == "model" && node["language"].text != "python") project.parse_code(model);
  return model;
}

}  // namespace

bool is_manifest(Workspace& workspace, const std::string& path) {
  return workspace.is_file(path) && decode_text(workspace.tree().head(path, 4096)).contains("getdbt.com/dbt/manifest/");
}

std::optional<Manifest> Manifest::load(Workspace& workspace, const std::string& path) {
  auto root = load_json(workspace, path, is_wanted);
  if (!root) return std::nullopt;
  std::optional<Manifest> manifest(std::in_place);
  manifest->path_ = path;
  manifest->root_ = std::move(*root);
  for (const Node& node : manifest->root_["nodes"].children) {
    const std::string& type = node["resource_type"].text;
    if (type != "model" && type != "seed" && type != "snapshot") continue;
    manifest->nodes_.push_back(&node);
    manifest->by_file_[file_key(node["package_name"].text, path_of(node))] = &node;
  }
  std::ranges::sort(manifest->nodes_, {}, [](const Node* node) { return std::pair(path_of(*node), node->key); });
  const Node& schema = manifest->root_["metadata"]["dbt_schema_version"];
  const long version =
      schema.text.contains("/v") ? std::strtol(schema.text.c_str() + schema.text.rfind("/v") + 2, nullptr, 10) : 0;
  if (version > newest_known_version) {
    workspace.report(
        {.rule = "newer-manifest",
         .severity = Severity::note,
         .confidence = Confidence::unknown,
         .message = fmt("this manifest is of version {}, newer than {}; it was read as far as it could be", version,
                        newest_known_version),
         .span = {workspace.veiled(*schema.span.file, {schema.span}), schema.span.begin, schema.span.end}});
  }
  return manifest;
}

void Manifest::supply_context(Project& project) const {
  if (project.name.empty()) project.name = root_["metadata"]["project_name"].text;
  for (const Node& macro : root_["macros"].children) {
    const std::string& package = macro["package_name"].text;
    if (std::ranges::contains(project.packages, package, &Package::name)) continue;
    try {
      const SourceFile* file = project.workspace.keep(path_of(macro), macro["macro_sql"].text);
      project.add_macros(package, jinja::parse_template(MappedText(*file)));
    } catch (const jinja::Error&) {
      continue;  // a model that calls this macro reports it as missing
    }
  }
  // Infer the target's schema and database from a model that configures neither.
  for (const std::string_view part : {"database", "schema"}) {
    const auto plain =
        std::ranges::find_if(nodes_, [&](const Node* node) { return (*node)[part] && !(*node)["config"][part]; });
    if (plain != nodes_.end() && !project.target.find(part)) project.target.set(part, (**plain)[part].text);
  }
}

const Node* Manifest::node_of(const Model& model) const {
  const auto found = by_file_.find(file_key(model.package, model.path));
  return found == by_file_.end() ? nullptr : found->second;
}

std::optional<Label> Manifest::change(const Project& project) const {
  Workspace& workspace = project.workspace;
  std::set<const Node*> matched;
  for (const Model& model : project.models) {
    const Node* node = node_of(model);
    matched.insert(node);
    if (model.resource_type != "model" || !model.path.ends_with(".sql") || model.package != project.name) continue;
    const bool surely_enabled = !model.setting("enabled");
    if (!node && surely_enabled) return Label{first_line(*model.file), fmt("the model `{}` is new", model.name)};
    if (node && !same_code(model, *node))
      return Label{first_line(*model.file), fmt("the model `{}` has changed", model.name)};
    if (auto setting = node ? changed_setting(model, *node) : std::nullopt) return setting;
  }
  const Span settings = project.packages.front().settings["name"].entry();
  for (const Node* node : nodes_) {
    const bool own = (*node)["package_name"].text == project.name && (*node)["resource_type"].text == "model";
    if (own && !matched.contains(node) && !workspace.is_file(resolve(project.root, path_of(*node)))) {
      return Label{settings, fmt("the model `{}` is gone", (*node)["name"].text)};
    }
  }
  const auto written = workspace.tree().modified_seconds(path_);
  for (const std::string& path : project.configuration_files) {
    const SourceFile* file = workspace.load(path);
    if (written && file && workspace.tree().modified_seconds(path) > *written + checkout_seconds) {
      return Label{first_line(*file), fmt("`{}` was saved after it", file->path())};
    }
  }
  return std::nullopt;
}

bool Manifest::is_stale(const Project& project, bool in_use) const {
  const auto found = change(project);
  if (!found) return false;
  project.workspace.report(
      {.rule = "stale-manifest",
       .confidence = Confidence::likely,
       .message =
           fmt("the manifest `{}` is older than the project: {}; {}", project.workspace.shown(path_), found->text,
               in_use ? "the results are those of the manifest" : "the source files were read instead"),
       .span = found->span});
  return true;
}

void Manifest::replace_models(Project& project) const {
  std::unordered_map<const Node*, Model*> known;
  for (Model& model : project.models) known[node_of(model)] = &model;
  std::vector<Model> models(nodes_.size());
  parallel_for(models.size(), project.workspace.request.jobs, [&](std::size_t i) {
    const auto found = known.find(nodes_[i]);
    models[i] = model_of(project, *nodes_[i], found == known.end() ? nullptr : found->second);
  });
  for (Model& model : project.models) {
    const Node* node = node_of(model);
    if (!is_dynamic_elsewhere(model, node)) continue;
    if (node) model.relation = relation_of(*node, (*node)["alias"]);
    const auto place = static_cast<std::size_t>(std::ranges::find(nodes_, node) - nodes_.begin());
    (node ? models[place] : models.emplace_back()) = std::move(model);
  }
  project.models = std::move(models);
  project.index_models();
  for (const Node& source : root_["sources"].children) {
    const std::pair key(source["source_name"].text, source["name"].text);
    project.sources[key] = relation_of(source, source["identifier"]);
    apply_freshness(source, &Node::text, project.freshness[key]);
  }
}

void Manifest::fill_gaps(Project& project) const {
  for (Model& model : project.models) {
    const Node* node = model.unrendered ? node_of(model) : nullptr;
    if (!node || !compiled_of(*node) || !same_code(model, *node)) continue;
    model.body = place_compiled(compiled_of(*node).text, *model.file);
    model.ephemerals.clear();
    model.guess = Label{model.unrendered->span, "its SQL was taken from a manifest that may be out of date"};
    model.unrendered.reset();
  }
}

}  // namespace dtplan::project::dbt

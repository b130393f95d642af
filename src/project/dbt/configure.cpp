#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "jinja/operators.h"
#include "project/dbt/context.h"
#include "project/dbt/figures.h"
#include "project/dbt/stages.h"
#include "project/sql_text.h"
#include "project/templates/script_renderer.h"
#include "settings/units.h"

namespace dtplan::project::dbt {
namespace {

// What a package's YAML says about one model: its entry, and for a versioned model that version's entry.
struct Properties {
  const Node* model = nullptr;
  const Node* version = nullptr;
};
using PropertiesByFile = std::unordered_map<std::string, Properties>;  // by "package.file stem"

// Whether to render this setting. Hooks and headers are rendered only when they run, and the others here are not
// needed.
bool is_used(std::string_view key) {
  return !key.ends_with("hook") && key != "sql_header" && key != "docs" && key != "grants" && key != "description";
}

// One level of settings. In dbt_project.yml it has a level below it for each package, folder or model that it names.
class Level {
 public:
  Level(const Node& node, bool has_folders) {
    for (const Node& entry : node.children) {
      const bool marked = entry.key.starts_with('+');
      const std::string_view key = trim(std::string_view(entry.key).substr(marked ? 1 : 0));
      const bool may_be_folder = has_folders && !marked && entry.kind == Node::Kind::map;
      if (may_be_folder) below_.try_emplace(entry.key, std::make_unique<Level>(entry, true));
      const bool takes_map = key == "quoting" || key == "meta" || key == "contract" || key == "column_types";
      if (((!may_be_folder || takes_map) && is_used(key)) || is_hook(key)) settings_.emplace_back(key, &entry);
    }
  }

  // Applies this level's settings, then those of each level along `way`: the model's package, folders and name.
  void apply(Context& context, Model& model, std::span<const std::string> way = {}) const {
    for (const auto& [key, entry] : settings_) {
      if (is_hook(key)) {
        model.inherited_hooks.push_back({entry->value(), entry->entry()});
        continue;
      }
      const jinja::Value value = context.rendered(entry->value(), entry->span);
      Setting& setting = model.config[std::string(key)];
      if (key == "column_types" && setting.value.dict() && value.dict()) {
        for (const auto& [column, type] : value.dict()->entries()) setting.value.dict()->set(column, type);
      } else {
        setting = {value, entry->entry()};
      }
    }
    const auto next = way.empty() ? below_.end() : below_.find(way.front());
    if (next != below_.end()) next->second->apply(context, model, way.subspan(1));
  }

 private:
  std::vector<std::pair<std::string_view, const Node*>> settings_;
  std::unordered_map<std::string_view, std::unique_ptr<Level>> below_;
};

using Folders = std::map<std::pair<std::string, std::string>, Level>;  // by package and type of resource

void apply_folders(Context& context, Model& model, const Folders& folders, const std::string& package) {
  const auto found = folders.find({package, model.resource_type});
  if (found != folders.end()) found->second.apply(context, model, model.fqn);
}

// Parses only the `{{ config(...) }}` call, so that a dynamic table is still listed when the rest of its Jinja fails.
std::optional<jinja::Template> config_call(const SourceFile& file) {
  const std::string_view text = file.text();
  const auto call = text.find("config(");
  const auto open = call == text.npos ? call : text.rfind("{{", call);
  int attempts = 5;
  for (auto close = text.find("}}", open); close != text.npos && attempts-- > 0; close = text.find("}}", close + 1)) {
    try {
      return jinja::parse_template(part_of(MappedText(file), open, close + 2));
    } catch (const jinja::Error&) {
      continue;  // the braces may have closed a dictionary
    }
  }
  return std::nullopt;
}

void apply_own(Context& context, Model& model) {
  try {
    if (model.code) {
      context.renderer().render(*model.code);
      return;
    }
  } catch (const jinja::Error& error) {
    if (error.kind == jinja::Error::Kind::limit)
      model.unrendered = Label{context.renderer().place_in_root(), error.what()};
  }
  try {
    if (const auto call = config_call(*model.file)) context.renderer().render(*call);
  } catch (const jinja::Error&) {
    return;  // compiling meets the same error, and reports it
  }
}

std::string generated_name(const Project& project, Context& context, const Model& model, const std::string& part) {
  const Setting* custom = model.setting(part);
  if (const Setting* fixed = model.setting("target_" + part)) return fixed->value.text();  // as in a snapshot's config
  const std::string macro = fmt("generate_{}_name", part);
  const bool overridden =
      std::ranges::any_of(std::array{&project.name, &model.package}, [&](const std::string* package) {
        const auto macros = project.macros.find(*package);
        return macros != project.macros.end() && macros->second.contains(macro);
      });
  const bool needs_node = overridden || part == "alias";
  try {
    const jinja::Arguments arguments{
        .positional = {custom ? custom->value : jinja::Value(), needs_node ? context.node() : jinja::Value()}};
    return std::string(trim(context.renderer().call(*context.macro(macro), arguments).text()));
  } catch (const jinja::Error& error) {
    report_template(project.workspace, error, false);
    return part == "alias" ? model.name : jinja::Value(jinja::Opaque{macro}).text();
  }
}

void set_quoting(Relation& relation, const jinja::Value& policy) {
  for (const auto& [key, flag] : {std::pair{"database", &relation.quote_database},
                                  {"schema", &relation.quote_schema},
                                  {"identifier", &relation.quote_identifier}}) {
    if (const jinja::Value value = jinja::attribute(policy, key); value.is_boolean()) *flag = value.truth();
  }
}

// Fills `model.config`. Returns whether any template read `target.name`, since the config may then differ by target.
bool collect_config(const Project& project, Model& model, const Folders& folders, const Properties& properties) {
  Context context(project, model, Context::Phase::configure);
  model.config.clear();
  model.inherited_hooks.clear();
  model.guess.reset();
  model.relation = {project.target_value("database"), project.target_value("schema"), model.name};
  if (model.path.ends_with(".py")) model.config["materialized"] = {"table"};
  apply_folders(context, model, folders, model.package);
  for (const Node* entry : {properties.model, properties.version}) {
    if (entry) Level((*entry)["config"], false).apply(context, model);
  }
  apply_own(context, model);
  if (!model.python_materialization.empty()) model.config["materialized"] = {model.python_materialization};
  // The root project's config overrides that of its packages' models.
  if (model.package != project.name) apply_folders(context, model, folders, project.name);
  if (model.path.ends_with(".py") && model.materialized() != "incremental") model.config["materialized"] = {"table"};
  if (model.materialized() == "dynamic_table" && !model.guess)
    model.guess = report_guesses(project.workspace, context.renderer().guesses());
  return context.asked_for_target_name();
}

// The strings in a condition on `target.name`: "prod" for `target.name == 'prod'`.
std::vector<std::string> targets_named_in(std::string_view condition) {
  if (!condition.contains("target.name")) return {};
  std::string text(condition);
  std::ranges::replace(text, '"', '\'');
  const auto pieces = split(text, '\'');
  std::vector<std::string> names;
  for (std::size_t i = 1; i < pieces.size(); i += 2) names.emplace_back(pieces[i]);
  return names;
}

// A model that is a dynamic table only for some target is configured, and later compiled, for that target.
void choose_config(const Project& project, Model& model, const Folders& folders, const Properties& properties) {
  if (!collect_config(project, model, folders, properties)) return;
  const std::optional<Label> guess = model.is_dynamic_table() ? model.guess : std::nullopt;
  if (model.is_dynamic_table() && (!guess || !guess->text.starts_with("taken as true"))) return;
  const std::vector<std::string> targets = guess ? targets_named_in(guess->span.text()) : project.other_targets;
  for (const std::string& target : targets) {
    model.assumed_target = target;
    collect_config(project, model, folders, properties);
    if (!model.is_dynamic_table()) continue;
    const Span place = model.setting("materialized")->span;
    model.guess = guess.value_or(
        Label{place, fmt("evaluated for the target `{}`, because `{}` is a dynamic table there", target, model.name)});
    if (!guess) report_guess(project.workspace, *model.guess);
    return;
  }
  model.assumed_target.clear();
  if (!targets.empty()) collect_config(project, model, folders, properties);
}

// Sets the model's database, schema and identifier. It ignores `assumed_target`, so that all models are named for the
// same target.
void name_relation(const Project& project, Model& model) {
  Context context(project, model, Context::Phase::configure);
  std::string assumed_target = std::exchange(model.assumed_target, {});
  model.relation.database = generated_name(project, context, model, "database");
  model.relation.schema = generated_name(project, context, model, "schema");
  model.relation.identifier = generated_name(project, context, model, "alias");
  // A guessed name changes no verdict, since every `ref` resolves to the same guess.
  for (const jinja::Guess& guess : context.renderer().guesses()) {
    if (guess.condition.file->path() != "<dbt>") report_guesses(project.workspace, {guess});
  }
  if (!project.packages.empty()) set_quoting(model.relation, project.packages.front().settings["quoting"].value());
  if (const Setting* quoting = model.setting("quoting")) set_quoting(model.relation, quoting->value);
  model.assumed_target = std::move(assumed_target);
}

void add_properties(PropertiesByFile& all, const Package& package, const Node& entry) {
  const std::string& name = entry["name"].text;
  all[fmt("{}.{}", package.name, name)].model = &entry;
  for (const Node& version : entry["versions"].children) {
    const std::string file =
        version["defined_in"] ? version["defined_in"].text : fmt("{}_v{}", name, version["v"].text);
    all[fmt("{}.{}", package.name, file)] = {&entry, &version};
  }
}

std::string latest_version(const Node& entry) {
  if (entry["latest_version"]) return entry["latest_version"].text;
  // As in dbt, two versions compare as numbers if both are, and else as text.
  std::string latest;
  for (const Node& version : entry["versions"].children) {
    const std::string& text = version["v"].text;
    const auto number = settings::parse_number(text);
    const auto highest = settings::parse_number(latest);
    if (number && highest ? *number > *highest : text > latest) latest = text;
  }
  return latest;
}

void set_version(Model& model, Properties& properties) {
  if (!properties.model || !(*properties.model)["versions"]) return;
  const std::string latest = latest_version(*properties.model);
  // The latest version may be in a file with no suffix.
  for (const Node& version : (*properties.model)["versions"].children) {
    if (!properties.version && version["v"].text == latest) properties.version = &version;
  }
  if (!properties.version) return;
  model.name = model.fqn.back() = (*properties.model)["name"].text;
  model.version = (*properties.version)["v"].text;
  model.latest = model.version == latest;
  model.fqn.push_back("v" + model.version);
}

void add_source(Project& project, const Package& package, const Node& source) {
  Model nobody{.package = project.name};
  Context context(project, nobody, Context::Phase::configure);
  const auto text = [&](const Node& node, const std::string& fallback) {
    return node ? context.rendered(node.value(), node.span).text() : fallback;
  };
  const std::string name = text(source["name"], "");
  Relation relation{text(source["database"], project.target_value("database")), text(source["schema"], name)};
  set_quoting(relation, source["quoting"].value());
  for (const Node& table : source["tables"].children) {
    Relation own = relation;
    own.identifier = text(table["identifier"], text(table["name"], ""));
    set_quoting(own, table["quoting"].value());
    const std::pair key(name, text(table["name"], ""));
    if (!project.sources.try_emplace(key, std::move(own)).second) continue;
    const Node& all = project.packages.front().settings["sources"];
    const Node& folder = all[package.name];
    for (const Node* level : {&all, &folder, &folder[name], &folder[name][key.second], &source, &source["config"],
                              &table, &table["config"]}) {
      apply_freshness(*level, [&](const Node& node) { return text(node, ""); }, project.freshness[key]);
    }
  }
}

// Since dbt 1.9 a snapshot may be nothing but YAML.
void add_snapshot(Project& project, const Package& package, const Node& entry) {
  const std::string& name = entry["name"].text;
  project.models.push_back({.resource_type = "snapshot",
                            .package = package.name,
                            .name = name,
                            .fqn = {package.name, name},
                            .file = entry.span.file});
}

}  // namespace

void configure(Project& project) {
  PropertiesByFile all;
  Folders folders;
  for (const Package& package : project.packages) {
    for (const std::string type : {"model", "seed", "snapshot"})
      folders.try_emplace({package.name, type}, package.settings[type + 's'], true);
    for (const Node& file : package.properties) {
      for (const Node& source : file["sources"].children) add_source(project, package, source);
      for (const std::string_view section : {"models", "seeds", "snapshots"}) {
        for (const Node& entry : file[section].children) {
          add_properties(all, package, entry);
          if (section == "snapshots" && entry["relation"]) add_snapshot(project, package, entry);
        }
      }
    }
  }
  parallel_for(project.models.size(), project.workspace.request.jobs, [&](std::size_t i) {
    Model& model = project.models[i];
    const auto found = all.find(fmt("{}.{}", model.package, model.name));
    Properties properties = found == all.end() ? Properties() : found->second;
    set_version(model, properties);
    choose_config(project, model, folders, properties);
    name_relation(project, model);
    // A version's own `columns` may include or exclude some, so the model's list in YAML does not apply to it.
    const bool picks = properties.version != nullptr && static_cast<bool>((*properties.version)["columns"]);
    if (properties.model && !picks) model.columns = &(*properties.model)["columns"];
  });
  project.index_models();
}

}  // namespace dtplan::project::dbt

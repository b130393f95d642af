#include "project/dbt/context.h"

#include <algorithm>

#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/operators.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project::dbt {
namespace {

using jinja::Arguments;
using jinja::Value;

constexpr int variable_chain_limit = 20;

[[noreturn]] void unavailable(const std::string& cause) { throw jinja::Error(cause, jinja::Error::Kind::unavailable); }

bool asks_for_dynamic_table(std::string_view branch) {
  return branch.contains("'dynamic_table'") || branch.contains("\"dynamic_table\"") || trim(branch) == "dynamic_table";
}

}  // namespace

Context::Context(const Project& project, Model& model, Phase phase)
    : project_(project),
      model_(model),
      phase_(phase),
      renderer_({.global = [this](std::string_view name) { return global(name); },
                 .wants_branch = asks_for_dynamic_table,
                 .unknown_names_are_opaque = false,
                 .unknown_calls_are_opaque = phase == Phase::configure,
                 .foreign_macros_map_to_call = true}) {}

std::optional<Value> Context::global(std::string_view name) {
  if (auto own = macro(name)) return own;
  if (name == "ref") return jinja::function([this](const Arguments& given) { return ref(given); });
  if (name == "source") return jinja::function([this](const Arguments& given) { return source(given); });
  if (name == "var") return jinja::function([this](const Arguments& given) { return var(given); });
  if (name == "config") return config();
  if (name == "env_var") return project_.variables.env_var_function();
  if (name == "target") return target();
  if (name == "this") return model_.relation.value();
  if (name == "database") return model_.relation.database;
  if (name == "schema") return model_.relation.schema;
  if (name == "model") return node();
  if (name == "project_name") return project_.name;
  if (name == "execute") return phase_ == Phase::compile;
  if (name == "adapter") return adapter();
  if (name == "builtins") {
    return jinja::Object{.attribute = [this](std::string_view builtin) -> std::optional<Value> {
      if (builtin == "ref") return jinja::function([this](const Arguments& given) { return ref(given); });
      if (builtin == "source") return jinja::function([this](const Arguments& given) { return source(given); });
      return builtin == "config" ? std::optional(config()) : std::nullopt;
    }};
  }
  if (std::string_view(" run_query statement load_result load_relation get_columns_in_relation get_columns_in_query ")
          .contains(fmt(" {} ", name))) {
    return needs_warehouse(std::string(name));
  }
  if (project_.macros.contains(name) || name == project_.name) return package_object(std::string(name));
  return utility(name);
}

std::optional<Value> Context::macro(std::string_view package, std::string_view name) {
  const auto broken = project_.broken_macros.find(name);
  if (broken != project_.broken_macros.end() && package == project_.name && phase_ == Phase::compile)
    model_.broken_macro = broken->second;
  const auto macros = project_.macros.find(package);
  if (macros == project_.macros.end()) return std::nullopt;
  const auto found = macros->second.find(name);
  if (found == macros->second.end()) return std::nullopt;
  Value macro = renderer_.macro(*found->second.source, *found->second.definition);
  if (name != "is_incremental" && name != "should_full_refresh") return macro;
  return jinja::function([this, macro](const Arguments& given) {
    ++questions_about_the_run_;
    return macro.object()->call(given);
  });
}

std::optional<Value> Context::macro(std::string_view name) {
  for (const std::string_view package : std::initializer_list<std::string_view>{model_.package, project_.name, "dbt"}) {
    if (auto found = macro(package, name)) return found;
  }
  return std::nullopt;
}

Value Context::package_object(const std::string& package) {
  return jinja::Object{.text = package,
                       .attribute = [this, package](std::string_view name) { return macro(package, name); }};
}

Value Context::target() {
  const auto attribute = [this](std::string_view key) -> Value {
    const bool is_name = key == "name" || key == "target_name";
    asked_for_target_name_ |= is_name;
    if (is_name && !model_.assumed_target.empty()) return model_.assumed_target;
    const Value* known = project_.target.find(is_name ? "name" : key);
    return known ? *known : jinja::Opaque{fmt("target.{}", key)};
  };
  return jinja::Object{.text = "<target>", .attribute = attribute};
}

Value Context::node() const {
  jinja::Dict settings;
  for (const auto& [key, setting] : model_.config) settings.set(key, setting.value.deep_copy());
  jinja::Dict node;
  node.set("name", model_.name);
  node.set("resource_type", model_.resource_type);
  node.set("package_name", model_.package);
  node.set("unique_id", fmt("{}.{}.{}", model_.resource_type, model_.package, model_.name));
  node.set("version", model_.version.empty() ? Value() : Value(model_.version));
  node.set("fqn", jinja::Values(model_.fqn.begin(), model_.fqn.end()));
  node.set("original_file_path", model_.path);
  node.set("path", model_.path.substr(model_.path.find('/') + 1));
  node.set("database", model_.relation.database);
  node.set("schema", model_.relation.schema);
  node.set("alias", model_.relation.identifier);
  node.set("tags", settings.find("tags") ? *settings.find("tags") : Value(jinja::Values()));
  node.set("meta", settings.find("meta") ? *settings.find("meta") : Value(jinja::Dict()));
  node.set("config", std::move(settings));
  return node;
}

Value Context::config() {
  const auto get = [this](const Arguments& given) {
    const Setting* setting = model_.setting(given.required(0, "name").text());
    return setting ? setting->value.deep_copy() : given.get(1, "default");
  };
  const auto set = [this](const Arguments& given) -> Value {
    if (phase_ == Phase::compile) return "";
    // If a macro calls config(), findings point at the model's call of that macro.
    const auto place = [&](Span span) { return span.file == model_.file ? span : renderer_.place_in_root(); };
    const Value all = given.get(0, {}, jinja::Dict());
    for (const Value& key : jinja::iterate(all)) model_.config[key.text()] = {jinja::item(all, key), place(given.span)};
    for (const auto& argument : given.named) model_.config[argument.name] = {argument.value, place(argument.span)};
    return "";
  };
  return jinja::Object{.attribute =
                           [get](std::string_view name) {
                             return name == "get" || name == "require" ? std::optional(jinja::function(get))
                                                                       : std::nullopt;
                           },
                       .call = set};
}

Value Context::needs_warehouse(std::string name) const {
  return jinja::function([this, name = std::move(name)](const Arguments&) -> Value {
    if (phase_ == Phase::compile) unavailable(fmt("`{}` needs the warehouse", name));
    return jinja::Opaque{name};
  });
}

Value Context::adapter() {
  return jinja::Object{.attribute = [this](std::string_view name) {
    if (name == "dispatch") return jinja::function([this](const Arguments& given) { return dispatch(given); });
    if (name == "type") return jinja::function([](const Arguments&) { return "snowflake"; });
    if (name != "quote") return needs_warehouse(fmt("adapter.{}", name));
    return jinja::function([](const Arguments& given) { return fmt("\"{}\"", given.required(0, "name").text()); });
  }};
}

Value Context::dispatch(const Arguments& arguments) {
  const std::string name = arguments.required(0, "macro_name").text();
  const std::string space = arguments.get(1, "macro_namespace", model_.package).text();
  for (const std::string& package : {project_.name, space}) {
    for (const std::string_view prefix : {"snowflake__", "default__"}) {
      if (auto found = macro(package, fmt("{}{}", prefix, name))) return *found;
    }
  }
  if (auto builtin = macro("dbt", name)) return *builtin;
  unavailable(fmt("the macro `default__{}` is not defined", name));
}

Value Context::ref(const Arguments& arguments) {
  const std::size_t count = arguments.positional.size();
  const std::string name = arguments.required(count > 1 ? 1 : 0, "name").text();
  if (phase_ == Phase::configure) return Relation{.identifier = name}.value();
  const std::string package = count > 1 ? arguments.positional[0].text() : "";
  const Value version = arguments.get(2, "version", arguments.get(2, "v"));
  const auto preference = [&](std::size_t index) {
    const std::string& owner = project_.models[index].package;
    return std::tuple(owner != model_.package, owner != project_.name, index);
  };
  std::optional<std::size_t> best;
  for (auto [at, end] = project_.models_by_name.equal_range(name); at != end; ++at) {
    const Model& candidate = project_.models[at->second];
    if (!package.empty() && candidate.package != package) continue;
    if (version.is_none() ? !candidate.latest : candidate.version != version.text()) continue;
    if (!best || preference(at->second) < preference(*best)) best = at->second;
  }
  // A model read without its project cannot see other models, so `ref` gives a table in the target's schema.
  if (!best && project_.packages.empty() && project_.models.size() == 1) {
    return Relation{model_.relation.database, project_.target_value("schema"), name}.value();
  }
  if (!best && package.empty() && !has_placeholder(name)) model_.missing_model = name;
  if (!best)
    unavailable(fmt("`ref` names `{}{}{}`, but the project has no enabled model of that name", package,
                    package.empty() ? "" : ".", name));
  const Model& found = project_.models[*best];
  if (found.materialized() != "ephemeral") return found.relation.value();
  if (!std::ranges::contains(model_.ephemerals, *best)) model_.ephemerals.push_back(*best);
  return Relation{.identifier = "__dbt__cte__" + found.relation.identifier}.value();
}

Value Context::source(const Arguments& arguments) const {
  const std::pair key(arguments.required(0, "source_name").text(), arguments.required(1, "table_name").text());
  if (const auto found = project_.sources.find(key); found != project_.sources.end()) return found->second.value();
  if (phase_ == Phase::compile) model_.missing_source = fmt("{}.{}", key.first, key.second);
  // No readable YAML declares this source. Use dbt's defaults: the target's database, and the source's name as schema.
  return Relation{project_.target_value("database"), key.first, key.second}.value();
}

Value Context::var(const Arguments& arguments) {
  const std::string name = arguments.required(0, "name").text();
  if (auto given = project_.variables.given(name)) return given->deep_copy();
  if (suggests_secret(name) && !arguments.find(1, "default")) return jinja::Opaque{name};
  for (const Package& package : project_.packages) {
    if (package.name != project_.name && package.name != model_.package) continue;
    const Node& all = package.settings["vars"];
    for (const Node* scope : {&all[model_.package], &all}) {
      if (!std::ranges::contains(scope->children, name, &Node::key)) continue;
      if (++open_variables_ > variable_chain_limit)
        throw jinja::Error(fmt("the variable `{}` is defined by itself", name));
      Value value = rendered((*scope)[name].value(), (*scope)[name].span);
      --open_variables_;
      return value;
    }
  }
  return arguments.get(1, "default", jinja::Opaque{name});
}

Value Context::rendered(const Value& value, Span place) {
  if (value.list()) {
    jinja::Values items;
    for (const Value& item : value.list()->items) items.push_back(rendered(item, place));
    return items;
  }
  if (!value.string() || !(value.string()->contains("{{") || value.string()->contains("{%"))) return value;
  try {
    const jinja::Template source = jinja::parse_template(align(trim(*value.string()), place));
    // Uses a new renderer, because `renderer_` may be in the middle of the model, as when the model calls var().
    jinja::Renderer renderer({.global = [this](std::string_view name) { return global(name); },
                              .wants_branch = asks_for_dynamic_table,
                              .unknown_names_are_opaque = false});
    const Value result = renderer.evaluate(source);
    if (!model_.guess) model_.guess = report_guesses(project_.workspace, renderer.guesses());
    return result.mapped() ? Value(trim(*result.string())) : result;
  } catch (const jinja::Error& error) {
    report_template(project_.workspace, error, false);
    return jinja::Opaque{value.label()};
  }
}

}  // namespace dtplan::project::dbt

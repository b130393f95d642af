#include "project/migrations/tool_settings.h"

#include <algorithm>
#include <cstdlib>

#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "project/documents/document.h"
#include "project/files/paths.h"
#include "settings/entry.h"

namespace dtplan::project {
namespace {

using Properties = std::map<std::string, std::string>;

const Node& setting(const Node& map, std::string_view dashed) {
  std::string name(dashed);
  if (map[name]) return map[name];
  std::ranges::replace(name, '-', '_');
  return map[name];
}

// Finds a folder that a setting names, or returns "". The path is relative to where the tool is run, so try the
// settings file's folder and then those above it.
std::string folder_setting(const ScriptRenderer& project, std::string_view value) {
  for (std::string_view base = project.root; !value.empty() && base != "/"; base = parent_of(base)) {
    std::string folder = resolve(base, value);
    const bool near = is_within(folder, project.workspace.root_of(parent_of(project.root)));
    if (near && project.workspace.tree().kind(folder) == FileTree::Kind::directory) return folder;
  }
  return {};
}

std::string with_line_feeds(std::string_view source) {
  std::string text(source);
  for (std::size_t i = 0; i < text.size(); ++i) text[i] = text[i] == '\r' && text[i + 1] != '\n' ? '\n' : text[i];
  return text;
}

Properties toml_properties(Workspace& workspace, const SourceFile& file) {
  const auto entries = settings::parse_toml(with_line_feeds(file.text()), file.path());
  if (!entries) {
    const std::string_view line = file.line(static_cast<int>(entries.error().line));
    const auto begin = static_cast<std::uint32_t>(line.empty() ? 0 : line.data() - file.text().data());
    const std::string& cause = entries.error().cause;
    report_broken(workspace, "TOML", {cause.substr(0, cause.find(", saw")), {&file, begin, begin}}, Secrets::possible);
    return {{"flyway.outOfOrder", "?"}, {"flyway.validateOnMigrate", "?"}};  // "?" gets the lenient value
  }
  Properties properties;
  for (const settings::Entry& entry : *entries) {
    if (entry.kind == settings::Entry::Kind::scalar) properties[join(entry.path, ".")] = entry.value;
    if (!entry.items.empty()) properties[join(entry.path, ".")] = join(entry.items, ",");
  }
  return properties;
}

Properties conf_properties(const SourceFile& file) {
  Properties properties;
  std::string text;
  for (const char c : with_line_feeds(file.text())) {
    if (c == '\n' && text.ends_with('\\')) {
      text.pop_back();  // a backslash continues the value on the next line
    } else if (c != '\r') {
      text += c;
    }
  }
  for (const std::string_view line : split(text, '\n')) {
    const auto equals = line.find('=');
    if (equals == std::string_view::npos || trim(line).starts_with('#')) continue;
    properties[std::string(trim(line.substr(0, equals)))] = trim(line.substr(equals + 1));
  }
  return properties;
}

// Flyway replaces ${NAME} and ${env.NAME} in its settings from the environment.
std::string with_environment(const Variables& variables, std::string_view text) {
  std::string result;
  for (auto open = text.find("${"); open != text.npos && text.find('}', open) != text.npos; open = text.find("${")) {
    std::string_view name = text.substr(open + 2, text.find('}', open) - open - 2);
    result += text.substr(0, open);
    text.remove_prefix(open + name.size() + 3);
    if (name.starts_with("env.")) name.remove_prefix(4);
    result += variables.environment(std::string(name), nullptr).text();
  }
  return result.append(text);
}

std::string url_parameter(std::string_view url, std::string_view name) {
  for (const std::string_view pair : split(url.substr(url.find('?') + 1), '&')) {
    if (lower(pair).starts_with(fmt("{}=", name))) return std::string(pair.substr(name.size() + 1));
  }
  return {};
}

std::vector<std::string> items_of(std::string_view list) {
  std::vector<std::string> items;
  for (const std::string_view item : split(list, ',')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

// The folders in Flyway's `locations`. Empty if any of them cannot be found in the project, as with a wildcard, a
// placeholder, or a path in a container or a bucket.
std::vector<std::string> flyway_locations(const ScriptRenderer& project, std::string_view list) {
  std::vector<std::string> folders;
  for (const std::string& location : items_of(list)) {
    const std::string path = location.substr(location.find(':') + 1);
    const bool on_class_path = !location.starts_with("filesystem:");
    std::string folder = folder_setting(project, on_class_path ? "src/main/resources/" + path : path);
    if (folder.empty()) return {};
    folders.push_back(std::move(folder));
  }
  return folders;
}

// `given` has the chosen environment's settings without their prefixes: `outOfOrder`, not `flyway.outOfOrder`.
void read_flyway_rules(const Properties& given, ToolSettings& settings) {
  MigrationRules& rules = settings.rules;
  MigrationNaming& naming = settings.naming;
  for (const auto& [key, text] : {std::pair{"sqlMigrationPrefix", &naming.versioned},
                                  {"repeatableSqlMigrationPrefix", &naming.repeatable},
                                  {"undoSqlMigrationPrefix", &naming.undo},
                                  {"baselineMigrationPrefix", &naming.baseline},
                                  {"sqlMigrationSeparator", &naming.separator}}) {
    if (given.contains(key) && !has_placeholder(given.at(key))) *text = given.at(key);
  }
  if (naming.separator.empty()) naming.separator = "__";
  // If a value is unknown, assume the more lenient one.
  for (const auto& [key, flag, lenient] : {std::tuple{"outOfOrder", &rules.out_of_order, true},
                                           {"validateOnMigrate", &rules.validates, false},
                                           {"validateMigrationNaming", &rules.validates_names, false}}) {
    if (!given.contains(key)) continue;
    const std::string word = lower(given.at(key));
    *flag = word == "true" || (word != "false" && lenient);
  }
  const auto text = [&](const char* key) { return given.contains(key) ? lower(given.at(key)) : ""; };
  if (auto suffixes = items_of(text("sqlMigrationSuffixes")); !suffixes.empty()) naming.suffixes = std::move(suffixes);
  if (given.contains("ignoreMigrationPatterns")) rules.ignore_patterns = items_of(text("ignoreMigrationPatterns"));
  if (has_placeholder(text("ignoreMigrationPatterns"))) rules.ignore_patterns = {"*:*"};
  // Before Flyway 9, each ignore pattern had its own setting.
  if (text("ignoreMissingMigrations") == "true") rules.ignore_patterns.emplace_back("*:missing");
  if (text("ignoreIgnoredMigrations") == "true") rules.ignore_patterns.emplace_back("*:ignored");
}

}  // namespace

void read_schemachange_environment(ScriptRenderer& project) {
  const char* given = std::getenv("SCHEMACHANGE_VARS");
  if (!given || *given == '\0') return;
  const SourceFile* text = project.workspace.keep("SCHEMACHANGE_VARS", given);
  try {
    project.variables.set_all(parse_json(*text));
  } catch (const BrokenDocument& error) {
    report_broken(project.workspace, "JSON", error, Secrets::possible);
  }
}

ToolSettings read_schemachange_settings(ScriptRenderer& project, const std::string& path) {
  Workspace& workspace = project.workspace;
  const SourceFile* file = workspace.load(path);
  if (!file) return {};
  Node all;
  bool was_read = false;
  try {
    std::vector<std::string> included;
    const auto source = jinja::parse_template(MappedText(*file));
    all = parse_yaml(project.jinja_for(path, included)->render(source), true);
    was_read = true;
  } catch (const jinja::Error& error) {
    const Span place{workspace.veiled(*file), error.span.begin, error.span.end};
    workspace.count_failure();
    report_template(workspace, jinja::Error(error.what(), error.kind, place), true);
  } catch (const BrokenDocument& error) {
    report_broken(workspace, "YAML", error, Secrets::possible);
  }
  // The second version of the format has a section for the tool and one for the connection.
  const Node& own = all["schemachange"] ? all["schemachange"] : all;
  const auto connection = [&](const std::string& name) {
    return fold_identifier((all["snowflake"][name] ? all["snowflake"][name] : setting(all, "snowflake-" + name)).text);
  };
  for (const Node& entry : own["vars"].children) {
    const bool unbound = !entry.text.empty() && placeholder_length(entry.text) == entry.text.size();
    project.variables.set(entry.key, unbound ? jinja::Opaque{jinja::Value(entry.text).label()} : entry.value());
  }
  if (auto modules = folder_setting(project, setting(own, "modules-folder").text); !modules.empty()) {
    for (File& module : workspace.files_under(modules)) module.claimed = modules != project.root || module.claimed;
    project.template_folders.push_back(std::move(modules));
  }
  const std::string scripts = folder_setting(project, setting(own, "root-folder").text);
  if (!scripts.empty()) project.template_folders.push_back(scripts);
  ToolSettings settings{.database = connection("database"), .schema = connection("schema")};
  if (!scripts.empty() && scripts != project.root) settings.locations = {scripts};
  const Node& out_of_order = setting(own, "out-of-order");
  settings.rules.out_of_order = !was_read || out_of_order.is_true() || has_placeholder(out_of_order.text);
  settings.rules.raises_on_ignored = setting(own, "raise-exception-on-ignored-versioned-script").is_true();
  return settings;
}

ToolSettings read_flyway_settings(ScriptRenderer& project, const std::string& path) {
  const SourceFile* file = project.workspace.load(path);
  if (!file) return {};
  Properties properties = path.ends_with(".toml") ? toml_properties(project.workspace, *file) : conf_properties(*file);
  std::string environment = properties.contains("flyway.environment") ? properties["flyway.environment"] : "default";
  std::vector<std::string> environments;
  for (const auto& [key, value] : properties) {
    if (key.starts_with("environments.")) environments.emplace_back(split(key, '.')[1]);
  }
  if (project.workspace.offers_target(environments)) environment = project.workspace.target();
  const std::string chosen = fmt("environments.{}.", environment);

  for (const std::string& prefix : {std::string("flyway.placeholders."), chosen + "flyway.placeholders."}) {
    for (const auto& [key, value] : properties) {
      if (key.starts_with(prefix))
        project.variables.set(key.substr(prefix.size()), with_environment(project.variables, value));
    }
  }
  Properties given;
  for (const std::string& prefix : {std::string("flyway."), chosen, chosen + "flyway."}) {
    for (const auto& [key, value] : properties) {
      if (key.starts_with(prefix)) given[key.substr(prefix.size())] = with_environment(project.variables, value);
    }
  }
  const auto property = [&](const std::string& name) { return given.contains(name) ? given.at(name) : ""; };
  const std::string url = property("url");
  const std::string database =
      url_parameter(url, "db").empty() ? url_parameter(url, "database") : url_parameter(url, "db");
  std::string schema = property("defaultSchema");
  if (schema.empty()) schema = trim(property("schemas").substr(0, property("schemas").find(',')));
  if (schema.empty()) schema = url_parameter(url, "schema");
  if (!database.empty()) project.variables.set("flyway:database", database);
  if (!schema.empty()) project.variables.set("flyway:defaultSchema", schema);
  ToolSettings settings{.database = fold_identifier(database), .schema = fold_identifier(schema)};
  read_flyway_rules(given, settings);
  settings.locations = flyway_locations(project, property("locations"));
  for (const auto& [key, value] : properties) {
    if (key.ends_with("flyway.locations") || key.ends_with("flyway.callbackLocations"))
      settings.other_locations.append_range(flyway_locations(project, value));
  }
  return settings;
}

}  // namespace dtplan::project

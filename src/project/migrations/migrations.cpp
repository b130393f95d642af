#include <algorithm>
#include <ranges>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/migrations/tool_settings.h"
#include "project/sql_text.h"
#include "project/styles.h"

namespace dtplan::project {
namespace {

using MigrationKind = MigrationName::Kind;
using Tool = MigrationTool;
using Standing = Migration::Standing;
using History = std::vector<Migration>;

// The version or name, which the tool requires to be unique.
std::string identity_of(const Migration& migration) {
  const MigrationName& name = migration.name;
  return fmt("{} {}", static_cast<int>(name.kind),
             name.version.empty() ? lower(name_of(migration.path)) : name.version);
}

bool is_within_any(std::string_view path, const std::vector<std::string>& folders) {
  return std::ranges::any_of(folders, [&](const std::string& folder) { return is_within(path, folder); });
}

History claim_migrations(std::span<File> files, const MigrationNaming& naming) {
  History history;
  for (File& file : files) {
    if (file.claimed || (file.generated && !file.named)) continue;
    auto name = naming.parse(name_of(file.path));
    if (!name) continue;
    file.claimed = true;
    history.push_back({file.path, std::move(*name)});
  }
  return history;
}

void order_migrations(History& history, Tool tool) {
  std::erase_if(history, [](const Migration& migration) { return migration.name.kind == MigrationKind::undo; });
  std::ranges::stable_sort(history, [&](const Migration& a, const Migration& b) {
    if (a.name.kind != b.name.kind) return a.name.kind < b.name.kind;
    if (tool != Tool::schemachange && a.name.version != b.name.version)
      return naturally_before(a.name.version, b.name.version);
    if (tool == Tool::flyway) return a.name.description < b.name.description;
    return naturally_before(lower(name_of(a.path)), lower(name_of(b.path)));
  });
  // Flyway's newest baseline replaces every version up to its own: with B3, V1 to V3 do not run.
  const auto is_baseline = [](const Migration& migration) { return migration.name.kind == MigrationKind::baseline; };
  const auto past_baselines = std::ranges::find_if_not(history, is_baseline);
  if (past_baselines == history.begin()) return;
  const Migration& newest = *std::prev(past_baselines);
  for (Migration& migration : history) {
    const bool has_version = is_baseline(migration) || migration.is_versioned();
    if (has_version && &migration != &newest && !naturally_before(newest.name.version, migration.name.version))
      migration.standing = Standing::covered;
  }
}

// Whether the folders seem to be deployed separately, as `dev/` and `prod/` would be. They do if two start with the
// same version or name, or if more than one version or name recurs in another folder.
bool folders_stand_apart(const History& history) {
  std::map<std::string, const Migration*> seen;
  std::map<std::string_view, const Migration*> first_in_folder;
  std::size_t shared = 0;
  for (const Migration& migration : history) {
    const std::string_view folder = parent_of(migration.path);
    const bool is_first = first_in_folder.try_emplace(folder, &migration).second;
    const Migration* other = seen.try_emplace(identity_of(migration), &migration).first->second;
    if (parent_of(other->path) == folder) continue;
    if (++shared > 1 || (is_first && first_in_folder[parent_of(other->path)] == other)) return true;
  }
  return false;
}

void report_duplicate(Workspace& workspace, const Migration& migration, const Migration& first) {
  const SourceFile* file = workspace.load(migration.path);
  if (!file) return;
  // Only Flyway treats V1 and V1.0 as the same version. Other tools refuse only versions that are spelt alike.
  const bool is_refused =
      migration.history == first.history &&
      (migration.rules->tool == Tool::flyway || migration.name.written_version == first.name.written_version);
  workspace.report({.rule = "duplicate-migration",
                    .severity = is_refused ? Severity::error : Severity::warning,
                    .confidence = Confidence::likely,
                    .message = fmt("this migration has the same {} as `{}`",
                                   migration.name.version.empty() ? "name" : "version", workspace.shown(first.path)),
                    .span = first_line(*file)});
}

void find_duplicates(Workspace& workspace, History& history) {
  std::map<std::string, Migration*> in_project;
  std::map<std::pair<std::string, std::string>, Migration*> in_history;
  for (Migration& migration : history) {
    if (migration.name.version.empty() && !migration.rules->configured) continue;
    const std::string identity = identity_of(migration);
    Migration* first = in_history.try_emplace({migration.history, identity}, &migration).first->second;
    if (first == &migration) first = in_project.try_emplace(identity, &migration).first->second;
    if (first == &migration) continue;
    first->repeated = migration.repeated = true;
    report_duplicate(workspace, migration, *first);
  }
}

Deployment deployment_for(const Migration& migration) {
  if (migration.name.kind == MigrationKind::always) return Deployment::always;
  if (migration.name.kind != MigrationKind::repeatable) return Deployment::versioned;
  // Flyway computes the checksum after it replaces placeholders, so a script with a timestamp runs every time.
  const bool always_differs = migration.file && migration.file->text().contains("${flyway:timestamp}");
  return always_differs ? Deployment::always : Deployment::repeatable;
}

void replay(ScriptRenderer& project, History history, const ToolSettings& settings) {
  Workspace& workspace = project.workspace;
  const Tool tool = settings.rules.tool;
  project.always_jinja = tool == Tool::schemachange;
  if (tool != Tool::flyway) read_schemachange_environment(project);
  order_migrations(history, tool);
  const auto rules = std::make_shared<const MigrationRules>(settings.rules);
  const bool apart = (settings.locations.empty() || settings.rules.has_more_roots) && folders_stand_apart(history);
  for (Migration& migration : history) {
    migration.rules = rules;
    migration.history = apart ? parent_of(migration.path) : std::string_view(project.root);
  }
  find_duplicates(workspace, history);
  std::vector<std::optional<Script>> scripts(history.size());
  parallel_for(history.size(), workspace.request.jobs, [&](std::size_t i) {
    Migration& migration = history[i];
    migration.file = workspace.load(migration.path);
    if (migration.standing == Standing::runs) scripts[i] = project.script(migration.path, deployment_for(migration));
  });
  for (auto [migration, script] : std::views::zip(history, scripts)) {
    auto noted = workspace.note_migration(std::move(migration));
    if (!script) continue;
    for (const std::string& path : script->included) {
      if (File* included = workspace.find(path)) included->claimed = true;
    }
    script->migration = std::move(noted);
    script->database = settings.database;
    script->schema = settings.schema;
    workspace.add(project.root, std::array{"schemachange", "Flyway", "migrations"}.at(static_cast<std::size_t>(tool)),
                  std::move(*script));
  }
}

// Extensions that a SQL file may get by mistake. Other files named like a migration are notes, settings or programs.
bool may_hold_sql(const std::string& extension) {
  return extension.empty() || extension.contains("__") ||
         std::string_view(" sql txt ddl ").contains(fmt(" {} ", extension));
}

// Records SQL files that the tool never runs, because of their name or folder. If the tool has a settings file they are
// set aside; otherwise they are still read as loose scripts.
void note_files_not_run(Workspace& workspace, const std::set<std::string>& folders, const ToolSettings& settings) {
  const auto rules = std::make_shared<const MigrationRules>(settings.rules);
  const MigrationNaming& naming = settings.naming;
  std::vector<std::string> shown;
  shown.reserve(settings.locations.size());
  for (const std::string& folder : settings.locations) shown.push_back(fmt("`{}`", workspace.shown(folder)));
  std::set<std::string> searched(settings.locations.begin(), settings.locations.end());
  searched.insert(rules->root);
  std::set<const File*> seen;
  const auto note = [&](File& file) {
    const std::string_view name = name_of(file.path);
    const std::string extension = extension_of(lower(name).ends_with(".jinja") ? stem_of(name) : name);
    const bool among =
        folders.contains(std::string(parent_of(file.path))) || is_within_any(file.path, settings.locations);
    const auto parsed = among ? std::nullopt : naming.parse(name);
    const bool is_near_miss = among && may_hold_sql(extension) && naming.is_near_miss(name);
    if (!parsed && !is_near_miss && (!among || extension != "sql")) return;
    if (rules->configured && !file.named && (parsed || extension == "sql")) {
      set_aside(workspace, file,
                parsed ? "it is outside the folders that its tool searches, so it is not deployed"
                       : "it is among migrations, but is not named like one, so it is never deployed");
    }
    const bool is_meant_so =
        parsed ? parsed->kind == MigrationKind::undo || is_within_any(file.path, settings.other_locations)
               : naming.is_callback(name);
    if (is_meant_so) return;
    workspace.note_migration({.path = file.path,
                              .name = parsed.value_or(MigrationName()),
                              .standing = parsed         ? Standing::outside
                                          : is_near_miss ? Standing::misnamed
                                                         : Standing::stray,
                              .file = workspace.load(file.path),
                              .rules = rules,
                              .history = rules->root,
                              .expected = parsed ? join(shown, ", ") : naming.described()});
  };
  for (const std::string& folder : searched) {
    for (File& file : workspace.files_under(folder)) {
      if (!file.claimed && !file.generated && seen.insert(&file).second) note(file);
    }
  }
}

void read_history(ScriptRenderer& project, History history, ToolSettings settings) {
  settings.rules.root = project.root;
  settings.rules.out_of_order |= project.workspace.settings.project.out_of_order;
  std::set<std::string> folders;
  for (const Migration& migration : history) folders.emplace(parent_of(migration.path));
  replay(project, std::move(history), settings);
  note_files_not_run(project.workspace, folders, settings);
}

// Adds the scripts outside `root-folder`, since projects often run schemachange once for each folder. It adds none if
// any has the same name as a script inside, which suggests a copy for another environment.
void claim_other_roots(Workspace& workspace, const std::string& root, History& history, ToolSettings& settings) {
  std::set<std::string> names;
  for (const Migration& migration : history) names.emplace(name_of(migration.path));
  const auto is_namesake = [&](const File& file) {
    return !file.claimed && names.contains(std::string(name_of(file.path)));
  };
  if (std::ranges::any_of(workspace.files_under(root), is_namesake)) return;
  for (Migration& migration : claim_migrations(workspace.files_under(root), settings.naming)) {
    migration.expected = fmt("`{}`", workspace.shown(settings.locations.front()));
    settings.rules.has_more_roots |= migration.name.kind != MigrationKind::undo;
    history.push_back(std::move(migration));
  }
}

void read_configured(Workspace& workspace, const std::string& settings_path) {
  const std::string root(parent_of(settings_path));
  const Tool tool = name_of(settings_path).starts_with("flyway") ? Tool::flyway : Tool::schemachange;
  ScriptRenderer project(workspace, root);
  ToolSettings settings = tool == Tool::flyway ? read_flyway_settings(project, settings_path)
                                               : read_schemachange_settings(project, settings_path);
  settings.rules.tool = settings.naming.tool = tool;
  settings.rules.configured = true;
  workspace.mark_root(root);
  History history;
  for (const std::string& folder : settings.locations)
    history.append_range(claim_migrations(workspace.files_under(folder), settings.naming));
  if (!history.empty() && tool == Tool::schemachange) claim_other_roots(workspace, root, history, settings);
  if (history.empty()) {
    history = claim_migrations(workspace.files_under(root), settings.naming);
    if (!history.empty()) settings.locations.clear();  // the command line must override the settings' folders
  }
  // Settings are often kept in a folder of their own, beside the scripts.
  if (history.empty() && std::string_view(" conf config configs ").contains(fmt(" {} ", name_of(root)))) {
    history = claim_migrations(workspace.files_under(std::string(parent_of(root))), settings.naming);
  }
  read_history(project, std::move(history), std::move(settings));
}

Tool likely_tool(const History& history) {
  for (const Migration& migration : history) {
    if (migration.name.kind == MigrationKind::always || extension_of(migration.path) == "jinja")
      return Tool::schemachange;
    if (migration.name.kind == MigrationKind::undo || migration.name.kind == MigrationKind::baseline)
      return Tool::flyway;
  }
  return Tool::either;
}

std::string_view subfolder_of(const Migration& migration, const std::string& root) {
  const std::string_view inside = below(migration.path, root);
  return inside.contains('/') ? inside.substr(0, inside.find('/')) : "";
}

// Whether these migrations belong to separate deployments. A repeated version shows that they do. So does a repeated
// name, unless one subfolder has all the versioned scripts and the others only hold, say, views and tasks.
bool holds_several_histories(const History& history, const std::string& root) {
  std::set<std::string> identities;
  std::set<std::string_view> with_versions;
  bool name_repeats = false;
  for (const Migration& migration : history) {
    const bool repeats = !identities.insert(identity_of(migration)).second;
    if (repeats && !migration.name.version.empty()) return true;
    name_repeats = name_repeats || repeats;
    if (!migration.name.version.empty()) with_versions.insert(subfolder_of(migration, root));
  }
  return name_repeats && with_versions.size() != 1;
}

// Reads migrations that have no settings file. They form one history, unless their versions or names repeat; then each
// subfolder is tried on its own.
void read_unconfigured(Workspace& workspace, History history) {
  std::string root(parent_of(history.front().path));
  for (const Migration& migration : history) root = std::string(common_folder(root, migration.path));
  if (holds_several_histories(history, root)) {
    std::map<std::string, History> subfolders;
    std::erase_if(history, [&](const Migration& migration) {
      const std::string name(subfolder_of(migration, root));
      if (!name.empty()) subfolders[name].push_back(migration);
      return !name.empty();
    });
    for (auto& [name, part] : subfolders) read_unconfigured(workspace, std::move(part));
  }
  if (history.empty()) return;
  ScriptRenderer project(workspace, root);
  const Tool tool = likely_tool(history);
  for (Migration& migration : history) {
    if (tool == Tool::schemachange) migration.name.version = migration.name.written_version;
  }
  read_history(project, std::move(history), {.rules = {.tool = tool}});
}

}  // namespace

void read_migrations(Workspace& workspace) {
  std::vector<std::string> configured;
  for (File& file : workspace.files()) {
    if (file.claimed || file.generated || !std::ranges::contains(migration_settings_names, name_of(file.path)))
      continue;
    file.claimed = true;
    configured.push_back(file.path);
  }
  // Inner projects claim their files first.
  std::ranges::stable_sort(configured, std::greater(), [](const std::string& path) { return parent_of(path).size(); });
  for (const std::string& path : configured) read_configured(workspace, path);

  std::map<std::string, History> by_root;
  for (Migration& migration : claim_migrations(workspace.files(), {})) {
    by_root[workspace.root_of(migration.path)].push_back(std::move(migration));
  }
  for (auto& [root, history] : by_root) read_unconfigured(workspace, std::move(history));
}

}  // namespace dtplan::project

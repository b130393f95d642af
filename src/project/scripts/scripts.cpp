#include <algorithm>
#include <set>

#include "base/encoding.h"
#include "base/parallel.h"
#include "base/text.h"
#include "project/dbt/lone_model.h"
#include "project/files/paths.h"
#include "project/scripts/notebook.h"
#include "project/sql_text.h"
#include "project/styles.h"

namespace dtplan::project {
namespace {

constexpr std::size_t sniffed_bytes = 16384;

struct Item {
  File* file = nullptr;
  ScriptRenderer* project = nullptr;
  std::optional<Script> script;
};

bool is_candidate(const File& file) {
  if (file.claimed || (file.generated && !file.named)) return false;
  const std::string extension = extension_of(file.path);
  if (extension == "sql" || extension == "ipynb" || extension.empty()) return true;
  return file.named && !std::string_view(" yml yaml toml json py tf tfvars ").contains(" " + extension + " ");
}

// Recognises GET_DDL output by its layout: lower-case keywords except in `create or replace TABLE`, tabs for indenting,
// and `) target_lag = '` on one line. A USE, DROP or ALTER outside a body rules it out.
bool is_dump(std::string_view sql) {
  if (!sql.starts_with("create or replace ")) return false;
  const bool has_table =
      sql.contains("create or replace TABLE ") && (sql.contains(" (\n\t") || sql.contains(" (\r\n\t"));
  const bool has_task = sql.contains("create or replace task ") && sql.contains("\n\tas ");
  if (!has_table && !has_task && !sql.contains(") target_lag = '") && !sql.contains(") lag = '")) return false;
  for (std::size_t at = sql.find(';'); at != std::string_view::npos; at = sql.find(';', at + 1)) {
    const std::size_t next = skip_blanks(sql, at + 1);
    const bool is_in_body = sql.substr(at, next - at).contains('\n') && (sql[next - 1] == ' ' || sql[next - 1] == '\t');
    const std::string word = lower(word_at(sql, next));
    if (!is_in_body && (word == "use" || word == "drop" || word == "alter")) return false;
  }
  return true;
}

std::optional<Script> read(ScriptRenderer& project, File& file) {
  const std::string extension = extension_of(file.path);
  if (extension.empty() && !file.named &&
      !starts_with_statement(decode_text(project.workspace.tree().head(file.path, sniffed_bytes)))) {
    return std::nullopt;
  }
  file.claimed = true;
  if (extension == "ipynb") return read_notebook(project, file.path);
  Workspace& workspace = project.workspace;
  if (const SourceFile* source = workspace.load_definitions(file.path); source && dbt::is_written_for_dbt(*source)) {
    const bool is_left_out = !file.named && workspace.find(child_of(project.root, "dbt_project.yml")) != nullptr;
    if (!is_left_out && dbt::is_lone_model(*source)) return dbt::read_lone_model(workspace, *source);
    workspace.report_unread(file.path, "it is written for dbt, but is not in any dbt project's `model-paths`",
                            first_line(*source));
    return std::nullopt;
  }
  auto script = project.script(file.path, Deployment::loose);
  if (script && is_dump(script->sql.text())) script->deployment = Deployment::dump;
  return script;
}

// Drops the scripts that another script includes, since they are replayed as part of it. If files include one another
// in a loop, the first is kept.
void drop_included(Workspace& workspace, std::vector<Item>& items) {
  std::set<std::string> included;
  for (const Item& item : items) {
    if (item.script) included.insert_range(item.script->included);
  }
  if (included.empty()) return;
  std::set<std::string> covered;
  for (const bool outermost : {true, false}) {
    for (Item& item : items) {
      if (!item.script || included.contains(item.file->path) == outermost) continue;
      if (covered.contains(item.file->path)) {
        workspace.note_scripted(*item.script->file);
        item.script.reset();
      } else {
        covered.insert_range(item.script->included);
      }
    }
  }
  for (const std::string& path : included) {
    if (File* file = workspace.find(path)) file->claimed = true;
  }
}

std::unique_ptr<ScriptRenderer> renderer_for(Workspace& workspace, const std::string& root) {
  auto project = std::make_unique<ScriptRenderer>(workspace, root);
  const std::string definition = child_of(root, "snowflake.yml");
  if (File* file = workspace.find(definition)) file->claimed = true;
  for (const std::string& path : {definition, child_of(root, "snowflake.local.yml")}) {
    const auto settings = workspace.is_file(path) ? load_yaml(workspace, path, Secrets::possible) : std::nullopt;
    if (!settings) continue;
    for (const Node& entry : (*settings)["env"].children) project->variables.set("ctx.env." + entry.key, entry.value());
  }
  return project;
}

std::string style_of(Workspace& workspace, const Item& item) {
  if (extension_of(item.file->path) == "ipynb") return "notebooks";
  if (item.script->deployment == Deployment::dump) return "GET_DDL output";
  if (item.script->deployment == Deployment::dbt) return "dbt";
  return workspace.find(child_of(item.project->root, "snowflake.yml")) ? "Snowflake CLI" : "SQL scripts";
}

void add_standard_input(Workspace& workspace) {
  const SourceFile* file = workspace.load_standard_input();
  if (!file) return;
  const std::string& root = workspace.working_folder();
  if (dbt::is_lone_model(*file)) return workspace.add(root, "dbt", dbt::read_lone_model(workspace, *file));
  Rendered rendered = renderer_for(workspace, root)->render(MappedText(*file), child_of(root, standard_input_name));
  workspace.add(root, "SQL scripts", Script{.file = file, .sql = std::move(rendered.sql), .guess = rendered.guess});
}

}  // namespace

void read_scripts(Workspace& workspace) {
  std::map<std::string, std::unique_ptr<ScriptRenderer>> projects;
  std::vector<Item> items;
  for (File& file : workspace.files()) {
    if (!is_candidate(file)) continue;
    const std::string root = workspace.root_of(file.path);
    auto& project = projects[root];
    if (!project) project = renderer_for(workspace, root);
    items.push_back({.file = &file, .project = project.get()});
  }
  parallel_for(items.size(), workspace.request.jobs,
               [&](std::size_t i) { items[i].script = read(*items[i].project, *items[i].file); });
  drop_included(workspace, items);
  for (Item& item : items) {
    if (!item.script) continue;
    const std::string style = style_of(workspace, item);
    workspace.add(item.project->root, style, std::move(*item.script));
  }
  if (std::ranges::contains(workspace.request.paths, "-")) add_standard_input(workspace);
}

}  // namespace dtplan::project

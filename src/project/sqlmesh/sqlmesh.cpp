#include <algorithm>

#include "base/encoding.h"
#include "base/name.h"
#include "base/parallel.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/sql_text.h"
#include "project/sqlmesh/model_header.h"
#include "project/styles.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project {
namespace {

constexpr std::array<std::string_view, 3> settings_names = {"config.yaml", "config.yml", "config.py"};

std::string string_value(std::string_view text) {
  const bool quoted = text.size() > 1 && text.front() == '\'' && text.back() == '\'';
  return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

class ModelReader {
 public:
  ModelReader(ScriptRenderer& project, const std::string& path, const SourceFile& file, const Node& defaults)
      : project_(project),
        path_(path),
        source_(file),
        text_(file.text()),
        defaults_(defaults),
        script_{.file = &file, .deployment = Deployment::sqlmesh} {}

  std::optional<Script> read() && {
    const std::size_t open = *sqlmesh::header_start(text_);
    const std::size_t close = sqlmesh::find_outside(text_, open + 1, ")");
    if (close == text_.size()) {
      report_broken(project_.workspace, "SQLMesh", {"this `MODEL (` is not closed", source_.span(open, open + 1)},
                    Secrets::none);
      return std::nullopt;
    }
    header_ = sqlmesh::properties_at(text_, open);
    if (lower(value("enabled")) == "false") return std::nullopt;
    const std::string kind = upper(word_at(header_.contains("kind") ? value("kind") : defaults_["kind"].text, 0));
    const bool is_view = kind.empty() || kind == "VIEW" || kind == "EMBEDDED";
    const Span start = source_.span(skip_blanks(text_, 0), open + 1);
    script_.sql.append_generated(kind == "MANAGED" ? "CREATE DYNAMIC TABLE "
                                 : is_view         ? "CREATE VIEW "
                                                   : "CREATE TABLE ",
                                 start);
    append_name(start);
    if (kind == "MANAGED") append_options(start);
    const bool is_table = kind != "MANAGED" && !is_view;
    const bool has_query = !is_table || (kind == "FULL" && !header_.contains("columns"));
    const MappedText body = has_query ? query(close + 1) : MappedText();
    script_.replaced_on_every_run = kind == "FULL";
    MappedText bare = script_.sql;
    bare.append_generated(";\n", source_.span(close, close + 1));
    if (body.text().empty() || script_.unrendered || (is_table && script_.guess)) {
      script_.sql = std::move(bare);
    } else {
      if (is_table) script_.fallback = std::move(bare);
      append_body(script_.sql, body, start);
    }
    // A table's query is needed only for its columns, so a failure or a guess in it is not reported.
    if (is_table) script_.unrendered = script_.guess = std::nullopt;
    return std::move(script_);
  }

 private:
  std::string_view value(const sqlmesh::Property& property) const {
    return text_.substr(property.value, property.end - property.value);
  }
  std::string_view value(const std::string& key) const { return header_.contains(key) ? value(header_.at(key)) : ""; }

  std::string expanded(const sqlmesh::Property& property) {
    return string_value(with_variables(part_of(source_, property.value, property.end)).text());
  }

  void append_name(Span start) {
    if (!header_.contains("name")) {  // then SQLMesh infers it from the path
      const std::string name = bare_identifier(name_of(parent_of(path_))) + '.' + bare_identifier(stem_of(path_));
      return script_.sql.append_generated(name, start);
    }
    const sqlmesh::Property& name = header_.at("name");
    script_.sql.append_generated(expanded(name), source_.span(name.value, name.end));
  }

  void append_options(Span start) {
    const auto given = header_.find("physical_properties");
    const sqlmesh::Properties own =
        given == header_.end() ? sqlmesh::Properties() : sqlmesh::properties_at(text_, given->second.value);
    for (const std::string key :
         {"target_lag", "warehouse", "refresh_mode", "initialize", "data_retention_time_in_days"}) {
      const Node& inherited = defaults_["physical_properties"][key];
      const auto found = own.find(key);
      std::string text = found != own.end() ? expanded(found->second) : string_value(inherited.text);
      // If the model names no warehouse, SQLMesh uses the session's.
      if (text.empty() && key == "warehouse")
        text = project_.variables.text("warehouse").value_or(opaque_placeholder("warehouse"));
      if (text.empty()) continue;
      append_option(script_.sql, upper(key),
                    key == "target_lag"     ? quote_string(text)
                    : key.ends_with("days") ? text
                                            : bare_identifier(text),
                    found != own.end() ? source_.span(found->second.begin, found->second.end) : start);
    }
  }

  // Finds the model's query. The statements before and after it are hooks, and are skipped.
  MappedText query(std::size_t at) {
    while ((at = skip_blanks(text_, at)) < text_.size()) {
      const std::size_t end = sqlmesh::find_outside(text_, at, ";");
      const std::string word = lower(word_at(text_, at));
      if (word == "jinja_query_begin") {
        const auto stop = std::min(upper(text_).find("JINJA_END", end), text_.size());
        Rendered rendered = project_.render(part_of(source_, end + 1, stop), path_);
        script_.guess = rendered.guess;
        return std::move(rendered.sql);
      }
      if (word == "select" || word == "with" || text_[at] == '(') return with_variables(part_of(source_, at, end));
      at = end + 1;
    }
    script_.unrendered = Label{first_line(*script_.file), "the model has no query"};
    return {};
  }

  // @name, @{name} and @VAR('name') are variables. Any other macro is Python, which cannot be run here.
  MappedText with_variables(const MappedText& sql) {
    const std::string_view text = sql.text();
    MappedText result;
    std::size_t copied = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (!in_string) at = skip_blanks(text, at);
      if (at == text.size()) break;
      in_string = in_string != (text[at] == '\'');
      const bool braced = text.substr(at).starts_with("@{");
      if (text[at] != '@' || (in_string && !braced)) continue;
      std::string name(word_at(text, at + (braced ? 2 : 1)));
      std::size_t end = std::min(text.size(), at + 1 + name.size() + (braced ? 2 : 0));
      std::optional<std::string> fallback;
      if (text.substr(end).starts_with('(') && lower(name) == "var") {
        const std::size_t first = sqlmesh::find_outside(text, end + 1, ",)");
        const std::size_t last = sqlmesh::find_outside(text, end + 1, ")");
        name = string_value(trim(text.substr(end + 1, first - end - 1)));
        if (first < last) fallback = trim(text.substr(first + 1, last - first - 1));
        end = std::min(text.size(), last + 1);
      } else if (text.substr(end).starts_with('(') && !script_.unrendered) {
        script_.unrendered = Label{sql.span(at, end), fmt("the macro `@{}` needs SQLMesh to render", name)};
      }
      const auto known = project_.variables.text(name);
      const bool as_literal = known && !braced && !std::ranges::all_of(*known, is_digit);
      result.append(sql, copied, at);
      result.append_generated(
          as_literal ? quote_string(*known) : known.value_or(fallback.value_or(opaque_placeholder(name))),
          sql.span(at, end));
      copied = end;
      at = end - 1;
    }
    result.append(sql, copied, text.size());
    return result;
  }

  ScriptRenderer& project_;
  const std::string& path_;
  MappedText source_;
  std::string_view text_;
  const Node& defaults_;
  sqlmesh::Properties header_;
  Script script_;
};

// The file may hold the connection's password, so findings never quote its text.
Node load_settings(ScriptRenderer& project) {
  for (const std::string_view name : std::span(settings_names).first(2)) {
    const std::string path = child_of(project.root, name);
    const SourceFile* file = project.workspace.is_file(path) ? project.workspace.load(path) : nullptr;
    if (!file) continue;
    try {
      std::vector<std::string> included;
      return parse_yaml(project.jinja_for(path, included)->render(jinja::parse_template(MappedText(*file))), true);
    } catch (const jinja::Error& error) {
      report_broken(project.workspace, "Jinja", {error.what(), error.span}, Secrets::possible);
    } catch (const BrokenDocument& error) {
      report_broken(project.workspace, "YAML", error, Secrets::possible);
    }
  }
  return {};
}

void read_sqlmesh_project(Workspace& workspace, const std::string& root, const std::vector<std::string>& paths) {
  ScriptRenderer project(workspace, root);
  const Node settings = is_sqlmesh_root(workspace, root) ? load_settings(project) : Node();
  const Node& gateways = settings["gateways"];
  const Node& gateway = settings["default_gateway"] || gateways.children.empty()
                            ? gateways[settings["default_gateway"].text]
                            : gateways.children.front();
  const Node& connection = gateway["connection"];
  project.variables.set_all(settings["variables"]);
  project.variables.set_all(gateway["variables"]);
  if (connection["warehouse"]) project.variables.set("warehouse", connection["warehouse"].text);

  std::vector<std::optional<Script>> scripts(paths.size());
  parallel_for(paths.size(), workspace.request.jobs, [&](std::size_t i) {
    scripts[i] =
        ModelReader(project, paths[i], *workspace.load_definitions(paths[i]), settings["model_defaults"]).read();
  });
  for (auto& script : scripts) {
    if (!script) continue;
    script->database = fold_identifier(connection["database"].text);
    workspace.add(root, "SQLMesh", std::move(*script));
  }
}

}  // namespace

bool is_sqlmesh_root(Workspace& workspace, const std::string& folder) {
  return std::ranges::any_of(settings_names, [&](std::string_view name) {
    const std::string path = child_of(folder, name);
    if (!workspace.is_file(path)) return false;
    const std::string text = decode_text(workspace.tree().head(path, 1U << 20U));
    return text.contains("model_defaults") && (text.contains("dialect") || text.contains("gateway"));
  });
}

// Recognising a model means loading the file to see if it starts with `MODEL (`. So this reader runs after the other
// tools' readers, when the SQL files that are left would be loaded anyway.
void read_sqlmesh(Workspace& workspace) {
  std::vector<File*> files;
  for (File& file : workspace.files()) {
    if (file.claimed || (file.generated && !file.named)) continue;
    const std::string folder(parent_of(file.path));
    if (std::ranges::contains(settings_names, name_of(file.path)) && is_sqlmesh_root(workspace, folder)) {
      file.claimed = true;
      workspace.mark_root(folder);
      for (const std::string_view support : {"audits", "macros"}) {
        for (File& other : workspace.files_under(child_of(folder, support))) other.claimed = true;
      }
    }
    if (extension_of(file.path) == "sql") files.push_back(&file);
  }
  std::erase_if(files, [](const File* file) { return file->claimed; });
  parallel_for(files.size(), workspace.request.jobs, [&](std::size_t i) {
    const SourceFile* source = workspace.load(files[i]->path);
    files[i]->claimed = source && sqlmesh::header_start(source->text());
  });
  std::map<std::string, std::vector<std::string>> models;
  for (const File* file : files) {
    if (file->claimed) models[workspace.root_of(file->path)].push_back(file->path);
  }
  for (const auto& [root, paths] : models) read_sqlmesh_project(workspace, root, paths);
}

}  // namespace dtplan::project

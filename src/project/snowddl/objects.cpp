#include "project/snowddl/objects.h"

#include <algorithm>

#include "base/name.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/sql_text.h"

namespace dtplan::project::snowddl {
namespace {

std::string as_written(std::string_view text) { return std::string(text); }

class Writer {
 public:
  Writer(ScriptRenderer& project, std::string path, const Node& object, Script& script)
      : project_(project), path_(std::move(path)), object_(object), script_(script), start_(first_line(*script.file)) {}

  void dynamic_table() {
    create(object_["is_transient"].is_true() ? "TRANSIENT DYNAMIC TABLE" : "DYNAMIC TABLE");
    columns(false);
    option("target_lag", "TARGET_LAG", quote_string);
    option("scheduler", "SCHEDULER");
    warehouse();
    option("refresh_mode", "REFRESH_MODE");
    option("initialize", "INITIALIZE");
    option("retention_time", "DATA_RETENTION_TIME_IN_DAYS", as_written);
    if (const Node& keys = object_["cluster_by"])
      write(fmt(" CLUSTER BY ({})", join(keys.texts(), ", ")), keys.entry());
    body("text");
  }

  void view(std::string_view kind) {
    create(object_["is_secure"].is_true() ? fmt("SECURE {}", kind) : std::string(kind));
    columns(false);
    body("text");
  }

  void table(std::string_view kind) {
    create(object_["is_transient"].is_true() ? "TRANSIENT TABLE" : kind);
    columns(true);
    option("change_tracking", "CHANGE_TRACKING");
    option("retention_time", "DATA_RETENTION_TIME_IN_DAYS", as_written);
    finish();
  }

  void stream() {
    create("STREAM");
    std::string type = upper(object_["object_type"].text);
    std::ranges::replace(type, '_', ' ');
    write(fmt(" ON {} {}", type, reference(object_["object_name"])), object_["object_name"].entry());
    for (const std::string key : {"append_only", "insert_only", "show_initial_rows"}) option(key, upper(key));
    finish();
  }

  void task() {
    create("TASK");
    warehouse();
    option("schedule", "SCHEDULE", quote_string);
    option("user_task_managed_initial_warehouse_size", "USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE", quote_string);
    for (const std::string key :
         {"allow_overlapping_execution", "user_task_timeout_ms", "suspend_task_after_num_failures",
          "task_auto_retry_attempts", "error_integration", "finalize"}) {
      option(key, upper(key), as_written);
    }
    for (const Node& earlier : object_["after"].children) {
      write((&earlier == &object_["after"].first() ? " AFTER " : ", ") + reference(earlier), earlier.span);
    }
    if (object_["when"]) write(" WHEN " + text(object_["when"]), object_["when"].entry());
    body("body");
  }

  void function() {
    std::vector<std::string> arguments;
    for (const Node& argument : object_["arguments"].children)
      arguments.push_back(bare_identifier(argument.key) + ' ' + type_of(argument));
    std::vector<std::string> results;
    for (const Node& column : object_["returns"].children)
      results.push_back(bare_identifier(column.key) + ' ' + type_of(column));
    create("FUNCTION");
    write(fmt("({}) RETURNS {} LANGUAGE {}{} AS ", join(arguments, ", "),
              results.empty() ? text(object_["returns"]) : fmt("TABLE ({})", join(results, ", ")),
              object_["language"] ? bare_identifier(object_["language"].text) : "SQL",
              object_["is_immutable"].is_true() ? " IMMUTABLE" : ""),
          start_);
    const MappedText code = sql_of(object_["body"]);
    if (code.text().contains("$$")) {
      write(quote_string(code.text()), object_["body"].entry());
    } else {
      write("$$", start_);
      script_.sql.append(code);
      write("\n$$", start_);
    }
    finish();
  }

  void account_warehouse() {
    start_ = object_.key_span;
    write("CREATE WAREHOUSE " + bare_identifier(env_prefix(project_) + object_.key), start_);
    option("size", "WAREHOUSE_SIZE", quote_string);
    option("type", "WAREHOUSE_TYPE", quote_string);
    for (const std::string key : {"generation", "resource_constraint", "scaling_policy"})
      option(key, upper(key), quote_string);
    for (const std::string key : {"min_cluster_count", "max_cluster_count", "auto_suspend"})
      option(key, upper(key), as_written);
    if (!object_["auto_suspend"]) append_option(script_.sql, "AUTO_SUSPEND", "60", start_);  // SnowDDL's default
    write(";\n", start_);
  }

 private:
  void write(std::string_view sql, Span origin) { script_.sql.append_generated(sql, origin); }
  void finish() { write(";\n", {script_.file, 0, static_cast<std::uint32_t>(script_.file->text().size())}); }

  void create(std::string_view kind) {
    const std::string_view stem = stem_of(path_);
    const Name name{script_.database, script_.schema, fold_identifier(stem.substr(0, stem.find('(')))};
    write(fmt("CREATE {} {}", kind, name.text()), start_);
  }

  MappedText sql_of(const Node& node) {
    MappedText source = node.mapped();
    if (node.tag == "!include") {
      const auto path = project_.locate(node.text, path_, std::string(parent_of(path_)));
      const SourceFile* file = path ? project_.workspace.load(*path) : nullptr;
      if (!file) script_.unrendered = Label{node.span, fmt("the included file `{}` is not beside it", node.text)};
      source = file ? MappedText(*file) : MappedText();
    }
    return source.text().contains("${{") ? project_.render(source, path_).sql : source;
  }

  std::string text(const Node& node) { return std::string(sql_of(node).text()); }
  std::string type_of(const Node& column) { return text(column["type"] ? column["type"] : column); }

  std::string reference(const Node& node) {
    const std::string name = text(node);
    return std::ranges::count(name, '.') == 2 ? env_prefix(project_) + name : name;
  }

  void option(std::string_view key, std::string_view name, std::string (*written)(std::string_view) = bare_identifier) {
    if (const Node& node = object_[key]) append_option(script_.sql, name, written(text(node)), node.entry());
  }

  void warehouse() {
    const Node& node = object_["warehouse"];
    if (node) append_option(script_.sql, "WAREHOUSE", bare_identifier(env_prefix(project_) + text(node)), node.entry());
  }

  void columns(bool typed) {
    const auto& list = object_["columns"].children;
    for (const Node& column : list) {
      write(
          (&column == &list.front() ? " (" : ", ") + bare_identifier(column.key) + (typed ? ' ' + type_of(column) : ""),
          column.entry());
    }
    if (const Node& key = object_["primary_key"])
      write(fmt(", PRIMARY KEY ({})", join(key.texts(), ", ")), key.entry());
    if (!list.empty()) write(")", list.back().entry());
  }

  void body(std::string_view key) {
    const MappedText sql = sql_of(object_[key]);
    if (!object_[key]) script_.unrendered = Label{start_, fmt("it has no `{}`", key)};
    if (script_.unrendered) return finish();
    append_body(script_.sql, sql, object_[key].key_span);
  }

  ScriptRenderer& project_;
  std::string path_;
  const Node& object_;
  Script& script_;
  Span start_;
};

}  // namespace

bool is_read(std::string_view type) {
  return std::string_view(" dynamic_table table hybrid_table view materialized_view stream task function ")
      .contains(fmt(" {} ", type));
}

std::string env_prefix(const ScriptRenderer& project) { return project.variables.text("env_prefix").value_or(""); }

void write_object(ScriptRenderer& project, const std::string& path, const Node& object, Script& script) {
  const std::string_view type = name_of(parent_of(path));
  Writer writer(project, path, object, script);
  if (type == "dynamic_table") writer.dynamic_table();
  if (type == "table") writer.table("TABLE");
  if (type == "hybrid_table") writer.table("HYBRID TABLE");
  if (type == "view") writer.view("VIEW");
  if (type == "materialized_view") writer.view("MATERIALIZED VIEW");
  if (type == "stream") writer.stream();
  if (type == "task") writer.task();
  if (type == "function") writer.function();
}

void write_warehouses(ScriptRenderer& project, const Node& warehouses, Script& script) {
  for (const Node& warehouse : warehouses.children)
    Writer(project, child_of(project.root, "warehouse.yaml"), warehouse, script).account_warehouse();
}

}  // namespace dtplan::project::snowddl

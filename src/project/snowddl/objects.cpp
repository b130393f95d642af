#include "project/snowddl/objects.h"

#include <algorithm>

#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/sql_text.h"

namespace dtplan::project::snowddl {
namespace {

std::string as_written(std::string_view text) { return std::string(text); }

std::string object_type(const Node& owner) {
  std::string type = upper(owner["object_type"].text);
  std::ranges::replace(type, '_', ' ');
  return type;
}

std::string names(const Node& list) {
  std::vector<std::string> all = list.texts();
  std::ranges::transform(all, all.begin(), bare_identifier);
  return join(all, ", ");
}

class Writer {
 public:
  Writer(ScriptRenderer& project, std::string path, const Node& object, Script& script)
      : project_(project), path_(std::move(path)), object_(object), script_(script), start_(first_line(*script.file)) {}

  void dynamic_table(const Containers& containers) {
    const std::string name = create(is_transient(containers) ? "TRANSIENT DYNAMIC TABLE" : "DYNAMIC TABLE");
    columns(false);
    option("target_lag", "TARGET_LAG", quote_string);
    option("scheduler", "SCHEDULER");
    warehouse();
    option("refresh_mode", "REFRESH_MODE");
    option("initialize", "INITIALIZE");
    retention(containers);
    clustering_and_policies();
    body("text");
    mask_unlisted_columns("DYNAMIC TABLE", name);
  }

  void view(std::string_view kind) {
    const std::string name = create(object_["is_secure"].is_true() ? fmt("SECURE {}", kind) : std::string(kind));
    columns(false);
    option("change_tracking", "CHANGE_TRACKING");
    clustering_and_policies();
    body("text");
    mask_unlisted_columns(kind, name);
  }

  void table(std::string_view kind, const Containers& containers) {
    create(kind == "TABLE" && is_transient(containers) ? "TRANSIENT TABLE" : kind);
    columns(true);
    option("change_tracking", "CHANGE_TRACKING");
    if (kind == "TABLE") retention(containers);
    if (kind == "ICEBERG TABLE") {  // SnowDDL supports only those with an external catalog
      const Node& catalog =
          containers.schema["catalog"] ? containers.schema["catalog"] : containers.database["catalog"];
      append_option(script_.sql, "CATALOG", quote_string(catalog ? text(catalog) : opaque_placeholder("catalog")),
                    start_);
      for (const std::string key : {"catalog_table_name", "metadata_file_path", "base_location"})
        option(key, upper(key), quote_string);
    }
    clustering_and_policies();
    finish();
  }

  void stream() {
    create("STREAM");
    write(fmt(" ON {} {}", object_type(object_), reference(object_["object_name"])), object_["object_name"].entry());
    for (const std::string key : {"append_only", "insert_only", "show_initial_rows"}) option(key, upper(key));
    finish();
  }

  void task() {
    create("TASK");
    warehouse();
    for (const std::string key : {"schedule", "scheduling_mode", "target_completion_interval", "config", "log_level",
                                  "user_task_managed_initial_warehouse_size", "serverless_task_min_statement_size",
                                  "serverless_task_max_statement_size"}) {
      option(key, upper(key), quote_string);
    }
    parameters("session_params");
    for (const std::string key :
         {"allow_overlapping_execution", "user_task_timeout_ms", "suspend_task_after_num_failures",
          "task_auto_retry_attempts", "user_task_minimum_trigger_interval_in_seconds", "error_integration",
          "success_integration"}) {
      option(key, upper(key), as_written);
    }
    if (const Node& root = object_["finalize"]) append_option(script_.sql, "FINALIZE", reference(root), root.entry());
    for (const Node& earlier : object_["after"].children) {
      write((&earlier == &object_["after"].first() ? " AFTER " : ", ") + reference(earlier), earlier.span);
    }
    if (object_["when"]) write(" WHEN " + text(object_["when"]), object_["when"].entry());
    body("body");
  }

  void routine(std::string_view kind) {
    const std::string results = typed_names(object_["returns"]);
    create(object_["is_secure"].is_true() ? fmt("SECURE {}", kind) : std::string(kind));
    write(fmt("({}) RETURNS {} LANGUAGE {}", typed_names(object_["arguments"]),
              results.empty() ? text(object_["returns"]) : fmt("TABLE ({})", results),
              object_["language"] ? bare_identifier(object_["language"].text) : "SQL"),
          start_);
    for (const auto& [key, words] : {std::pair{"is_immutable", " IMMUTABLE"},
                                     {"is_memoizable", " MEMOIZABLE"},
                                     {"is_execute_as_caller", " EXECUTE AS CALLER"}}) {
      if (object_[key].is_true()) write(words, object_[key].entry());
    }
    append_quoted_body(script_.sql, sql_of(object_["body"]), start_);
    finish();
  }

  // A policy's `references` list the tables that use it, and each becomes an ALTER. A table may also name its policies.
  void policy(bool masks) {
    const std::string name = create(masks ? "MASKING POLICY" : "ROW ACCESS POLICY");
    write(
        fmt(" AS ({}) RETURNS {} -> ", typed_names(object_["arguments"]), masks ? text(object_["returns"]) : "BOOLEAN"),
        start_);
    script_.sql.append(sql_of(object_["body"]));
    write("\n;\n", start_);
    for (const Node& use : object_["references"].children) {
      const std::string change =
          masks ? fmt("MODIFY COLUMN {} SET MASKING POLICY {}", bare_identifier(use["columns"].first().text), name)
                : fmt("ADD ROW ACCESS POLICY {} ON ({})", name, names(use["columns"]));
      write(fmt("ALTER {} {} {};\n", object_type(use), reference(use["object_name"]), change),
            use["object_name"].entry());
    }
  }

  // Leaves out the COPY's transformation and file options, since the analysis does not use them.
  void pipe() {
    const Node& copy = object_["copy"];
    create("PIPE");
    option("auto_ingest", "AUTO_INGEST");
    option("error_integration", "ERROR_INTEGRATION");
    write(fmt(" AS COPY INTO {} FROM @{}", reference(copy["table"]), reference(copy["stage"])), copy.key_span);
    if (const Node& path = copy["path"]; path && std::ranges::none_of(path.text, is_space))
      write((path.text.starts_with('/') ? "" : "/") + text(path), path.entry());
    if (const Node& pattern = copy["pattern"])
      append_option(script_.sql, "PATTERN", quote_string(text(pattern)), pattern.entry());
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
    parameters("warehouse_params");
    // SnowDDL's own defaults, which are not Snowflake's.
    if (!object_["auto_suspend"]) append_option(script_.sql, "AUTO_SUSPEND", "60", start_);
    const bool is_standard = !object_["type"] || equal_ignoring_case(text(object_["type"]), "STANDARD");
    if (is_standard && !object_["generation"]) append_option(script_.sql, "GENERATION", "'1'", start_);
    write(";\n", start_);
  }

 private:
  void write(std::string_view sql, Span origin) { script_.sql.append_generated(sql, origin); }
  void finish() { write(";\n", whole_file(*script_.file)); }

  std::string create(std::string_view kind) {
    const std::string_view stem = stem_of(path_);
    const Name name{script_.database, script_.schema, fold_identifier(stem.substr(0, stem.find('(')))};
    write(fmt("CREATE {} {}", kind, name.text()), start_);
    return name.text();
  }

  MappedText sql_of(const Node& node) {
    MappedText source = node.mapped();
    if (node.tag == "!include") {
      const auto path = project_.locate(node.text, path_, std::string(parent_of(path_)));
      const SourceFile* file = path ? project_.workspace.load(*path) : nullptr;
      if (!file) script_.unrendered = Label{node.span, fmt("the included file `{}` was not found", node.text)};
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

  void parameters(std::string_view key) {
    for (const Node& each : object_[key].children) {
      append_option(script_.sql, bare_identifier(each.key),
                    each.value().string() ? quote_string(text(each)) : each.text, each.entry());
    }
  }

  std::string typed_names(const Node& map) {
    std::vector<std::string> all;
    all.reserve(map.children.size());
    for (const Node& each : map.children) {
      all.push_back(fmt("{} {}{}", bare_identifier(each.key), type_of(each),
                        each["default"] ? " DEFAULT " + text(each["default"]) : ""));
    }
    return join(all, ", ");
  }

  bool is_transient(const Containers& containers) const {
    if (const Node& own = object_["is_transient"]) return own.is_true();
    return containers.database["is_transient"].is_true() || containers.schema["is_transient"].is_true();
  }

  void retention(const Containers& containers) {
    for (const Node* owner : {&object_, &containers.schema, &containers.database}) {
      if (const Node& days = (*owner)["retention_time"])
        return append_option(script_.sql, "DATA_RETENTION_TIME_IN_DAYS", text(days), days.entry());
    }
  }

  // A masking policy masks the first of its columns, and only reads the others.
  std::string column_policies(const std::string& column) {
    std::string sql;
    for (const Node& policy : object_["masking_policies"].children) {
      if (equal_ignoring_case(policy["columns"].first().text, column))
        sql += " WITH MASKING POLICY " + reference(policy["policy_name"]);
    }
    for (const Node& policy : object_["projection_policies"].children) {
      if (equal_ignoring_case(policy["column"].text, column))
        sql += " WITH PROJECTION POLICY " + reference(policy["policy_name"]);
    }
    return sql;
  }

  void columns(bool typed) {
    std::vector<ColumnText> list;
    for (const Node& column : object_["columns"].children) {
      ColumnText& each = list.emplace_back(ColumnText{.name = bare_identifier(column.key), .origin = column.entry()});
      if (typed) each.type = type_of(column);
      constexpr std::string_view not_null = " NOT NULL";
      each.not_null = upper(each.type).ends_with(not_null);
      if (each.not_null) each.type.resize(each.type.size() - not_null.size());
      each.collation = text(column["collate"]);
      if (column["default"]) each.traits = " DEFAULT " + text(column["default"]);
      if (column["default_sequence"]) each.traits = fmt(" DEFAULT {}.NEXTVAL", reference(column["default_sequence"]));
      each.traits += column_policies(column.key);
    }
    std::vector<Label> keys;
    if (const Node& key = object_["primary_key"]) keys.push_back({key.entry(), fmt("PRIMARY KEY ({})", names(key))});
    for (const Node& key : object_["unique_keys"].children) keys.push_back({key.span, fmt("UNIQUE ({})", names(key))});
    append_columns(script_.sql, list, keys);
  }

  void mask_unlisted_columns(std::string_view kind, const std::string& name) {
    if (object_["columns"]) return;
    for (const Node& policy : object_["masking_policies"].children) {
      write(fmt("ALTER {} {} MODIFY COLUMN {} SET MASKING POLICY {};\n", kind, name,
                bare_identifier(policy["columns"].first().text), reference(policy["policy_name"])),
            policy["policy_name"].entry());
    }
  }

  void clustering_and_policies() {
    if (const Node& keys = object_["cluster_by"])
      write(fmt(" CLUSTER BY ({})", join(keys.texts(), ", ")), keys.entry());
    if (const Node& policy = object_["row_access_policy"]) {
      write(fmt(" WITH ROW ACCESS POLICY {} ON ({})", reference(policy["policy_name"]), names(policy["columns"])),
            policy.entry());
    }
    if (const Node& policy = object_["aggregation_policy"])
      write(" WITH AGGREGATION POLICY " + reference(policy["policy_name"]), policy.entry());
    if (const Node& policy = object_["join_policy"])
      write(" WITH JOIN POLICY " + reference(policy["policy_name"]), policy.entry());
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
  return std::string_view(
             " dynamic_table table hybrid_table external_table iceberg_table event_table view materialized_view stream "
             "task "
             "pipe function procedure masking_policy row_access_policy ")
      .contains(fmt(" {} ", type));
}

std::string env_prefix(const ScriptRenderer& project) { return project.variables.text("env_prefix").value_or(""); }

void write_object(ScriptRenderer& project, const std::string& path, const Node& object, const Containers& containers,
                  Script& script) {
  const std::string_view type = name_of(parent_of(path));
  Writer writer(project, path, object, script);
  std::string kind = upper(type);
  std::ranges::replace(kind, '_', ' ');
  if (type == "dynamic_table") {
    writer.dynamic_table(containers);
  } else if (type.ends_with("table")) {
    writer.table(kind, containers);
  }
  if (type.ends_with("view")) writer.view(kind);
  if (type == "stream") writer.stream();
  if (type == "task") writer.task();
  if (type == "pipe") writer.pipe();
  if (type == "function" || type == "procedure") writer.routine(kind);
  if (type.ends_with("policy")) writer.policy(type == "masking_policy");
}

void write_warehouses(ScriptRenderer& project, const Node& warehouses, Script& script) {
  for (const Node& warehouse : warehouses.children)
    Writer(project, child_of(project.root, "warehouse.yaml"), warehouse, script).account_warehouse();
}

}  // namespace dtplan::project::snowddl

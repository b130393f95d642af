#include "project/terraform/resource.h"

#include <map>

#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/operators.h"
#include "project/sql_text.h"

namespace dtplan::project::terraform {
namespace {

std::string as_written(std::string_view text) { return std::string(text); }

// The provider quotes every name, so letter case counts whether or not the user wrote quotes.
std::string exact_name(std::string_view text) {
  std::vector<std::string> parts(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t placeholder = placeholder_length(text.substr(i));
    if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && (text[i] == '.' || text[i] == '|')) {
      parts.emplace_back();
    } else {
      parts.back() += text.substr(i, std::max<std::size_t>(placeholder, 1));
      i += std::max<std::size_t>(placeholder, 1) - 1;
    }
  }
  for (std::string& part : parts) part = quote_identifier(part);
  return join(parts, ".");
}

// "default" and -1 are how the provider writes that a value is unset.
bool is_set(const Argument& argument) {
  const std::string text = argument.value.text();
  return !argument.value.is_missing() && !text.empty() && text != "default" && text != "-1";
}

bool is_true(const Argument& argument) { return lower(argument.value.text()) == "true"; }

class Writer {
 public:
  explicit Writer(const Resource& resource)
      : resource_(resource), script_{.file = resource.span.file, .deployment = Deployment::terraform} {}

  Script take() && { return std::move(script_); }

  void dynamic_table() {
    create("DYNAMIC TABLE");
    for (const Resource& lag : resource_.blocks("target_lag")) {
      const Argument downstream = lag.argument("downstream");
      const Argument duration = lag.argument("maximum_duration");
      if (is_true(downstream)) {
        append_option(script_.sql, "TARGET_LAG", "DOWNSTREAM", downstream.span);
      } else if (const Argument& given = is_set(duration) && !downstream.value.opaque() ? duration : downstream;
                 is_set(given)) {
        append_option(script_.sql, "TARGET_LAG", quote_string(given.value.text()), given.span);
      }
    }
    option("warehouse", exact_name);
    option("refresh_mode", bare_identifier);
    option("initialize", bare_identifier);
    body("query");
  }

  void view() {
    create(resource_.type.contains("materialized") ? "MATERIALIZED VIEW" : flag("is_secure") ? "SECURE VIEW" : "VIEW");
    body("statement");
  }

  void table() {
    create("TABLE");
    std::vector<std::string> parts;
    for (const Resource& column : resource_.blocks("column")) {
      const jinja::Value name = column.argument("name").value;
      const jinja::Value type = column.argument("type").value;
      if (!name.string() || !type.string() || name.is_uncertain() || type.is_uncertain()) return finish();
      parts.push_back(quote_identifier(name.text()) + ' ' + type.text());
    }
    if (!parts.empty()) write(fmt(" ({})", join(parts, ", ")), resource_.span);
    option("change_tracking");
    option("data_retention_time_in_days");
    finish();
  }

  void container() {
    create(fmt("{}{}", flag("is_transient") ? "TRANSIENT " : "",
               resource_.type.ends_with("schema") ? "SCHEMA" : "DATABASE"));
    option("data_retention_time_in_days");
    option("max_data_extension_time_in_days");
    finish();
  }

  void warehouse() {
    create("WAREHOUSE");
    for (const char* key : {"warehouse_size", "warehouse_type", "generation", "resource_constraint", "scaling_policy"})
      option(key, quote_string);
    for (const char* key : {"auto_suspend", "auto_resume", "min_cluster_count", "max_cluster_count"}) option(key);
    finish();
  }

  void stream() {
    create("STREAM");
    for (const auto& [key, kind] : {std::pair{"table", "TABLE"},
                                    {"view", "VIEW"},
                                    {"external_table", "EXTERNAL TABLE"},
                                    {"stage", "STAGE"},
                                    {"on_table", "TABLE"},
                                    {"on_view", "VIEW"},
                                    {"on_stage", "STAGE"}}) {
      const Argument source = resource_.argument(key);
      if (is_set(source)) write(fmt(" ON {} {}", kind, exact_name(source.value.text())), source.span);
    }
    for (const char* key : {"append_only", "insert_only", "show_initial_rows"}) {
      if (flag(key)) option(key);
    }
    finish();
  }

  void task() {
    const std::string name = create("TASK");
    option("warehouse", exact_name);
    option("schedule", quote_string);  // a string in older versions of the provider
    for (const Resource& schedule : resource_.blocks("schedule")) task_schedule(schedule);
    for (const char* key : {"allow_overlapping_execution", "user_task_timeout_ms", "suspend_task_after_num_failures",
                            "task_auto_retry_attempts"})
      option(key);
    option("user_task_managed_initial_warehouse_size", quote_string);
    option("error_integration", exact_name);
    option("finalize", exact_name);
    const Argument after = resource_.argument("after");
    std::vector<std::string> earlier;
    if (after.value.list() || after.value.opaque()) {
      for (const jinja::Value& task : jinja::iterate(after.value)) earlier.push_back(exact_name(task.text()));
    }
    if (!earlier.empty()) write(" AFTER " + join(earlier, ", "), after.span);
    if (const Argument when = resource_.argument("when"); is_set(when)) write(" WHEN " + when.value.text(), when.span);
    body("sql_statement");
    for (const char* key : {"started", "enabled"}) {
      const Argument started = resource_.argument(key);
      if (is_true(started) || started.value.opaque()) write(fmt("ALTER TASK {} RESUME;\n", name), started.span);
    }
  }

  // What else it may run, such as CREATE USER with a password, is none of the analysis's business.
  void execute() {
    const Argument sql = resource_.argument("execute");
    if (sql.value.opaque()) unknown(sql, "execute");
    if (!sql.value.string() || !find_definition(*sql.value.string(), Objects::any)) return;
    script_.sql = mapped(sql);
  }

 private:
  void write(std::string_view sql, Span origin) { script_.sql.append_generated(sql, origin); }
  void finish() { write(";\n", resource_.span); }
  bool flag(std::string_view key) const { return is_true(resource_.argument(key)); }

  static MappedText mapped(const Argument& argument) {
    if (argument.value.mapped()) return *argument.value.mapped();
    MappedText text;
    text.append_generated(argument.value.text(), argument.span);
    return text;
  }

  std::string create(std::string_view kind) {
    const auto part = [&](std::string_view key) {
      const Argument argument = resource_.argument(key);
      std::string text = is_set(argument) ? argument.value.text() : "";
      std::erase(text, '"');
      return text;
    };
    script_.database = part("database");
    script_.schema = part("schema");
    const bool is_schema = kind.ends_with("SCHEMA");
    std::string own = part("name");
    if (own.empty()) own = opaque_placeholder(resource_.span.text());
    const std::string name = is_schema ? Name{.schema = script_.database, .object = own}.text()
                                       : Name{script_.database, script_.schema, own}.text();
    write(fmt("CREATE {} {}", kind, name), resource_.span);
    return name;
  }

  void option(std::string_view key, std::string (*written)(std::string_view) = as_written) {
    const Argument argument = resource_.argument(key);
    if (is_set(argument) && !argument.value.list())
      append_option(script_.sql, upper(key), written(argument.value.text()), argument.span);
  }

  void task_schedule(const Resource& schedule) {
    for (const std::string_view unit : {"seconds", "minutes", "hours", "using_cron"}) {
      const Argument given = schedule.argument(unit);
      const std::string text = given.value.text();
      if (!is_set(given) || text == "0") continue;
      append_option(script_.sql, "SCHEDULE",
                    quote_string(unit == "using_cron" ? "USING CRON " + text : fmt("{} {}", text, upper(unit))),
                    given.span);
    }
  }

  void unknown(const Argument& argument, std::string_view key) {
    const std::string cause = !argument.problem.empty() ? argument.problem
                              : argument.value.opaque()
                                  ? fmt("it rests on `{}`, which has no value here", argument.value.label())
                                  : "it is not set";
    script_.unrendered =
        Label{argument.span ? argument.span : resource_.span, fmt("its `{}` is not known: {}", key, cause)};
  }

  void body(std::string_view key) {
    const Argument sql = resource_.argument(key);
    const std::string_view text = trim(sql.value.string().value_or(""));
    if (placeholder_length(text) < text.size()) return append_body(script_.sql, mapped(sql), resource_.span);
    unknown(sql, key);
    finish();
  }

  const Resource& resource_;
  Script script_;
};

const std::map<std::string_view, void (Writer::*)()>& writers() {
  static const std::map<std::string_view, void (Writer::*)()> all = {
      {"snowflake_dynamic_table", &Writer::dynamic_table},
      {"snowflake_view", &Writer::view},
      {"snowflake_materialized_view", &Writer::view},
      {"snowflake_table", &Writer::table},
      {"snowflake_database", &Writer::container},
      {"snowflake_schema", &Writer::container},
      {"snowflake_warehouse", &Writer::warehouse},
      {"snowflake_stream", &Writer::stream},
      {"snowflake_stream_on_table", &Writer::stream},
      {"snowflake_stream_on_view", &Writer::stream},
      {"snowflake_stream_on_external_table", &Writer::stream},
      {"snowflake_stream_on_directory_table", &Writer::stream},
      {"snowflake_task", &Writer::task},
      {"snowflake_execute", &Writer::execute},
      {"snowflake_unsafe_execute", &Writer::execute},
  };
  return all;
}

}  // namespace

bool is_analysed(std::string_view resource_type) { return writers().contains(resource_type); }

std::optional<Script> script_for(const Resource& resource) {
  Writer writer(resource);
  (writer.*writers().at(resource.type))();
  Script script = std::move(writer).take();
  if (script.sql.text().empty() && !script.unrendered) return std::nullopt;
  return script;
}

void add_script(Workspace& workspace, const std::string& root, const std::string& style, Script script) {
  if (!script.sql.text().empty()) return workspace.add(root, style, std::move(script));
  workspace.report({.rule = "file-not-read",
                    .severity = Severity::note,
                    .confidence = Confidence::unknown,
                    .message = fmt("this resource was not read: {}", script.unrendered->text),
                    .span = script.unrendered->span});
}

}  // namespace dtplan::project::terraform

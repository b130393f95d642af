#include "base/text.h"
#include "project/sql_text.h"
#include "project/terraform/writer.h"

namespace dtplan::project::terraform {

void Writer::warehouse() {
  create("WAREHOUSE");
  if (const auto type = resource_.type.substr(resource_.type.rfind('_') + 1); type != "warehouse")
    append_option(script_.sql, "WAREHOUSE_TYPE", quote_string(upper(type)), resource_.span);
  for (const char* key : {"warehouse_size", "warehouse_type", "generation", "resource_constraint", "scaling_policy"})
    option(key, quote_string);
  for (const char* key : {"auto_suspend", "auto_resume", "min_cluster_count", "max_cluster_count"}) option(key);
  parameter("max_concurrency_level");
  finish();
}

void Writer::stream() {
  create("STREAM");
  if (flag("copy_grants")) write(" COPY GRANTS", resource_.argument("copy_grants").span);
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
  for (const std::string_view side : {"at", "before"}) {
    for (const Resource& moment : resource_.blocks(side)) {
      for (const std::string_view key : {"offset", "timestamp", "statement", "stream"}) {
        const std::string text = text_of(moment, key);
        if (!text.empty()) write(fmt(" {} ({} => {})", upper(side), upper(key), quote_string(text)), moment.span);
      }
    }
  }
  for (const char* key : {"append_only", "insert_only", "show_initial_rows"}) {
    if (flag(key)) option(key);
  }
  finish();
}

void Writer::task() {
  const std::string name = create("TASK");
  option("warehouse", exact_name);
  option("schedule", quote_string);  // a string in older versions of the provider
  task_interval("schedule");
  task_interval("target_completion_interval");
  option("allow_overlapping_execution");
  option("config", quote_string);
  task_parameters();
  option("error_integration", exact_name);
  option("finalize", exact_name);
  if (const std::string earlier = names_of(resource_, "after"); !earlier.empty())
    write(" AFTER " + earlier, resource_.argument("after").span);
  if (const Argument when = resource_.argument("when"); is_set(when)) write(" WHEN " + when.value.text(), when.span);
  body("sql_statement");
  for (const char* key : {"started", "enabled"}) {
    const Argument started = resource_.argument(key);
    if (is_true(started) || started.value.opaque()) write(fmt("ALTER TASK {} RESUME;\n", name), started.span);
  }
}

void Writer::task_interval(std::string_view key) {
  for (const Resource& interval : resource_.blocks(key)) {
    for (const std::string_view unit : {"seconds", "minutes", "hours", "using_cron"}) {
      const Argument given = interval.argument(unit);
      const std::string text = given.value.text();
      if (!is_set(given) || text == "0" || text == "-1") continue;
      append_option(script_.sql, upper(key),
                    quote_string(unit == "using_cron" ? "USING CRON " + text : fmt("{} {}", text, upper(unit))),
                    given.span);
    }
  }
}

// Terraform's JSON also lists the parameters that a task only inherits. Skip those that this task could not set, such
// as SUSPEND_TASK_AFTER_NUM_FAILURES on a child task, or they would be reported as errors.
void Writer::task_parameters() {
  parameter("user_task_timeout_ms");
  parameter("user_task_minimum_trigger_interval_in_seconds");
  if (!resource_.from_json || (names_of(resource_, "after").empty() && text_of(resource_, "finalize").empty())) {
    parameter("suspend_task_after_num_failures");
    parameter("task_auto_retry_attempts");
  }
  if (!resource_.from_json || text_of(resource_, "warehouse").empty())
    parameter("user_task_managed_initial_warehouse_size", quote_string);
  if (resource_.from_json) return;
  for (const char* key : {"serverless_task_min_statement_size", "serverless_task_max_statement_size", "search_path"})
    option(key, quote_string);
  option("autocommit");
  const Argument older = resource_.argument("session_parameters");
  if (!older.value.dict()) return;
  for (const auto& [key, value] : older.value.dict()->entries())
    append_option(script_.sql, bare_identifier(key.text()), quote_string(value.text()), older.span);
}

void Writer::pipe() {
  create("PIPE");
  option("auto_ingest");
  option("error_integration", exact_name);
  option("integration", quote_string);
  body("copy_statement");
}

}  // namespace dtplan::project::terraform

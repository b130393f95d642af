#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/builtins.h"
#include "project/sql_text.h"
#include "project/terraform/writer.h"

namespace dtplan::project::terraform {
namespace {

// A column's policy clause. The policy is a block with a `policy_name`, or a plain string for `masking_policy` in
// `snowflake_table`.
std::string column_policy(const Resource& column, std::string_view key, std::string_view words) {
  const auto blocks = column.blocks(key);
  const bool is_name = blocks.empty() && column.argument(key).value.string().has_value();
  const std::string name = is_name          ? text_of(column, key)
                           : blocks.empty() ? ""
                                            : text_of(blocks.front(), "policy_name");
  return name.empty() ? "" : fmt(" WITH {} POLICY {}", words, exact_name(name));
}

std::string column_default(const Resource& column) {
  if (!column.blocks("identity").empty()) return " IDENTITY";
  for (const Resource& given : column.blocks("default")) {
    if (const std::string name = text_of(given, "sequence"); !name.empty())
      return fmt(" DEFAULT {}.NEXTVAL", exact_name(name));
    if (const std::string sql = text_of(given, "expression"); !sql.empty()) return " DEFAULT " + sql;
    if (const std::string text = text_of(given, "constant"); !text.empty()) return " DEFAULT " + quote_string(text);
  }
  return {};
}

// Empty unless every name is known.
std::vector<ColumnText> columns_of(const Resource& relation, std::string_view name_key) {
  std::vector<ColumnText> columns;
  for (const Resource& column : relation.blocks("column")) {
    const Argument name = column.argument(name_key);
    if (!name.value.string() || name.value.is_uncertain()) return {};
    ColumnText& text =
        columns.emplace_back(ColumnText{.name = quote_identifier(name.value.text()), .origin = name.span});
    const jinja::Value type = column.argument("type").value;
    if (type.string() && !type.is_uncertain() && !column.argument("collate").value.is_uncertain()) {
      text.type = type.text();
      text.collation = text_of(column, "collate");
      text.not_null = lower(text_of(column, "nullable")) == "false" || is_true(column.argument("not_null"));
      text.traits = column_default(column);
    }
    text.traits +=
        column_policy(column, "masking_policy", "MASKING") + column_policy(column, "projection_policy", "PROJECTION");
  }
  return columns;
}

std::vector<Label> keys_of(const Resource& table) {
  std::vector<Label> keys;
  for (const std::string_view type : {"primary_key", "primary_key_constraint", "unique_constraint"}) {
    for (const Resource& key : table.blocks(type)) {
      const std::string columns = names_of(key, "keys") + names_of(key, "columns") + names_of(key, "column");
      if (columns.empty()) continue;
      keys.push_back({key.span, fmt("{} ({}){}", type.starts_with("primary") ? "PRIMARY KEY" : "UNIQUE", columns,
                                    is_true(key.argument("rely")) ? " RELY" : "")});
    }
  }
  return keys;
}

}  // namespace

void Writer::dynamic_table() {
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

void Writer::view() {
  create(fmt("{}{}{}{}VIEW", flag("is_secure") ? "SECURE " : "", flag("is_temporary") ? "TEMPORARY " : "",
             flag("is_recursive") ? "RECURSIVE " : "", resource_.type.contains("materialized") ? "MATERIALIZED " : ""));
  append_columns(script_.sql, columns_of(resource_, "column_name"));
  table_policies();
  option("change_tracking");
  if (flag("copy_grants")) write(" COPY GRANTS", resource_.argument("copy_grants").span);
  body("statement");
}

void Writer::table() {
  const std::string& type = resource_.type;
  create(type.contains("iceberg")    ? "ICEBERG TABLE"
         : type.contains("hybrid")   ? "HYBRID TABLE"
         : type.contains("external") ? "EXTERNAL TABLE"
                                     : "TABLE");
  const auto columns = columns_of(resource_, "name");
  append_columns(script_.sql, columns, keys_of(resource_));
  if (const Argument keys = resource_.argument("cluster_by"); keys.value.list() && keys.value.truth())
    write(fmt(" CLUSTER BY ({})", jinja::apply_filter("join", keys.value, {.positional = {", "}}).text()), keys.span);
  table_policies();
  for (const char* key : {"catalog", "external_volume", "catalog_table_name", "metadata_file_path", "base_location"})
    parameter(key, quote_string);
  if (type.contains("iceberg") && text_of(resource_, "catalog").empty()) {
    // With no `catalog` set, assume an external one for the `..._from_...` resources, and Snowflake's for the others.
    append_option(script_.sql, "CATALOG",
                  type.contains("_from_") ? quote_string(opaque_placeholder("catalog")) : "'SNOWFLAKE'",
                  resource_.span);
  }
  for (const char* key :
       {"change_tracking", "data_retention_time_in_days", "max_data_extension_time_in_days", "iceberg_version"})
    parameter(key);
  finish();
}

void Writer::table_policies() {
  for (const Resource& policy : resource_.blocks("row_access_policy")) {
    write(fmt(" WITH ROW ACCESS POLICY {} ON ({})", exact_name(text_of(policy, "policy_name")), names_of(policy, "on")),
          policy.span);
  }
  for (const Resource& policy : resource_.blocks("aggregation_policy"))
    write(" WITH AGGREGATION POLICY " + exact_name(text_of(policy, "policy_name")), policy.span);
}

// The provider asks for RELY unless it is told not to.
void Writer::constraint() {
  const std::string type = upper(text_of(resource_, "type"));
  const std::string table = text_of(resource_, "table_id");
  if ((type != "PRIMARY KEY" && type != "UNIQUE") || table.empty()) return;
  const bool rely = resource_.argument("rely").value.is_missing() || flag("rely");
  write(fmt("ALTER TABLE {} ADD {} ({}){};\n", exact_name(table), type, names_of(resource_, "columns"),
            rely ? " RELY" : ""),
        resource_.span);
}

void Writer::mask() {
  write(fmt("ALTER TABLE {} MODIFY COLUMN {} SET MASKING POLICY {};\n", exact_name(text_of(resource_, "table")),
            quote_identifier(text_of(resource_, "column")), exact_name(text_of(resource_, "masking_policy"))),
        resource_.span);
}

void Writer::container() {
  create(fmt("{}{}", flag("is_transient") ? "TRANSIENT " : "",
             resource_.type.ends_with("schema") ? "SCHEMA" : "DATABASE"));
  for (const char* key :
       {"data_retention_time_in_days", "max_data_extension_time_in_days", "user_task_timeout_ms",
        "suspend_task_after_num_failures", "task_auto_retry_attempts", "user_task_minimum_trigger_interval_in_seconds"})
    parameter(key);
  parameter("default_ddl_collation", quote_string);
  finish();
}

}  // namespace dtplan::project::terraform

#include <algorithm>

#include "base/text.h"
#include "change/syntax/tokens.h"
#include "change/tools/tool.h"
#include "project/dbt/model_config.h"

// Follows dbt-snowflake: its materializations, and dynamic_table_config_changeset in relation.py.
namespace dtplan::change {
namespace {

using project::ModelConfig;

std::string full_refresh_of(const ModelConfig& config) {
  return fmt("`dbt run --full-refresh --select {}`", config.name);
}

bool states_new_transience(const ToolStep& step, const ModelConfig& config) {
  return config.transient.has_value() && step.has_other("TRANSIENT") && !step.has_other("ICEBERG");
}

// Covers every setting that dbt compares with the deployed table.
bool has_configuration_change(const ToolStep& step, const ModelConfig& old_config, const ModelConfig& config) {
  const auto compared = {"TARGET_LAG", "WAREHOUSE", "INITIALIZATION_WAREHOUSE", "SCHEDULER"};
  return std::ranges::any_of(compared, [&](const char* option) { return step.has_edit_to(option); }) ||
         step.planned.edits.frozen || !same_meaning(old_config.cluster_by, config.cluster_by) ||
         step.states_new_mode() || states_new_transience(step, config);
}

// The edits that a plain `dbt run` does not deploy. `initialize` and `copy_grants` are left out, since they matter only
// when the table is built.
std::vector<std::string> edits_that_dbt_ignores(const ToolStep& step, const ModelConfig& old_config,
                                                const ModelConfig& config) {
  const Edits& edits = step.planned.edits;
  const bool compares_only = !config.create_or_alter;
  std::vector<std::string> ignored;
  for (const auto& [differs, what] :
       {std::pair(compares_only && edits.query, "the new query"),
        {compares_only && step.gives_up_mode(), "the change to refresh mode AUTO"},
        {compares_only && step.has_other("ICEBERG"), "the new `table_format`"},
        {compares_only && step.has_other("TRANSIENT") && !step.has_other("ICEBERG"), "the new default for `transient`"},
        {step.has_edit_to("EXTERNAL_VOLUME") && !step.has_other("ICEBERG"), "the new `external_volume`"},
        {edits.policies, "the change to `row_access_policy`"},
        {!same_meaning(old_config.table_tag, config.table_tag), "the change to `table_tag`"}}) {
    if (differs) ignored.emplace_back(what);
  }
  return ignored;
}

void plan_dbt_dynamic_table(const ToolStep& step, const ModelConfig& old_config, const ModelConfig& config) {
  Edits& edits = step.planned.edits;
  edits.rest |= !same_meaning(old_config.table_tag, config.table_tag);
  // Snowflake compares the text that CREATE OR ALTER gives it, character by character.
  edits.query |= config.create_or_alter && !config.full_refresh && step.has_other_text();
  if (!edits.any()) return;
  if (config.full_refresh) return step.replace("dbt replaces it in a full refresh");

  const bool reconfigured = has_configuration_change(step, old_config, config);
  const Label& on_change = config.on_configuration_change;
  if (reconfigured && on_change.text == "fail") {
    step.stop(fmt("dbt will stop at {}: its configuration changes, and `on_configuration_change` is `fail`",
                  step.is.quoted()),
              fmt("set `on_configuration_change` to `apply`, or run {}", full_refresh_of(config)), on_change.span);
    return;
  }
  if (reconfigured && on_change.text == "continue") {
    step.warn_not_deployed(
        fmt("dbt will skip the edit to {}, because `on_configuration_change` is `continue`", step.is.quoted()),
        "dbt skips it", fmt("set `on_configuration_change` to `apply`, or run {}", full_refresh_of(config)));
    return;
  }
  if (step.states_new_mode() || states_new_transience(step, config) ||
      (config.create_or_alter && step.has_other("ICEBERG")))
    return step.replace("dbt replaces it");

  const bool syncs = config.create_or_alter && (edits.query || edits.kind || edits.mode || reconfigured);
  if (const auto ignored = edits_that_dbt_ignores(step, old_config, config); !ignored.empty()) {
    step.warn_not_deployed(fmt("dbt will not deploy {} of {} until you run {}", join(ignored, " and "),
                               step.is.quoted(), full_refresh_of(config)),
                           fmt("dbt deploys {} only with --full-refresh, which rebuilds it",
                               edits.query && !syncs ? "a new query" : "this edit"),
                           fmt("run {} after merging; it rebuilds this table and its downstream incremental tables. If "
                               "every run has that flag, set `full_refresh = true` under [project] in dtplan.toml",
                               full_refresh_of(config)));
  } else {
    reconfigured ? step.alter("dbt alters it in place") : step.withhold("dbt runs nothing for it");
  }
  if (!syncs) return;
  step.alter("dbt runs CREATE OR ALTER");
  step.planned.by_create_or_alter = true;
}

std::set<std::string> columns_of_model(const Side& side, const Object& model) {
  const auto& relation = side.resolved.relation(model);
  std::set<std::string> names;
  if (!relation || relation->open) return names;
  for (const resolve::Relation::Column& column : relation->columns) names.insert(column.name);
  return names;
}

// An incremental model's table keeps its old columns, unless `on_schema_change` tells dbt to update them. In that case
// dtplan treats the columns as unknown, and nothing is reported here.
void plan_dbt_incremental(const ToolStep& step, const ModelConfig& config) {
  step.alter("dbt keeps it, and adds to it");
  const auto old_columns = columns_of_model(step.before, step.was);
  const auto columns = columns_of_model(step.after, step.is);
  if (old_columns.empty() || columns.empty() || old_columns == columns) return;
  const std::string help = fmt("set `on_schema_change` to `sync_all_columns`, or run {}", full_refresh_of(config));
  if (config.on_schema_change.text == "fail") {
    step.stop(fmt("dbt will stop at {}: its columns change, and `on_schema_change` is `fail`", step.is.quoted()), help,
              config.on_schema_change.span);
  } else if (!std::ranges::includes(columns, old_columns)) {
    step.stop(
        fmt("dbt will stop at {}: it inserts into every column of the table, and the query no longer returns them all",
            step.is.quoted()),
        help, {});
  } else {
    step.warn_not_deployed(fmt("dbt will not add the new columns to the incremental model {}", step.is.quoted()),
                           "dbt keeps its columns as they are", help);
  }
}

void plan_dbt_model(const ToolStep& step) {
  const project::Script& script = *step.is.session.script;
  const ModelConfig unknown;
  const ModelConfig& config = script.model ? *script.model : unknown;
  const ModelConfig& old_config = step.was.session.script->model ? *step.was.session.script->model : unknown;
  if (step.before.table(step.was) && step.after.table(step.is)) return plan_dbt_dynamic_table(step, old_config, config);
  if (!step.planned.edits.any()) return;
  if (step.was.kind != step.is.kind || script.replaced_on_every_run) return step.replace("dbt replaces it");
  if (config.materialized == "incremental") return plan_dbt_incremental(step, config);
  config.materialized == "seed" && config.full_refresh ? step.replace("dbt replaces it in a full refresh")
                                                       : step.alter("dbt keeps it, and writes to it");
}

}  // namespace

const Tool dbt_tool{
    .source = "https://docs.getdbt.com/reference/resource-configs/snowflake-configs",
    .plan = plan_dbt_model,
    .assumption =
        "dbt: assumes `dbt run`, with --full-refresh only where `full_refresh` is set in dtplan.toml or for a model. "
        "Rebuilds that every run causes are left out.",
    .to_keep_grants = "set `copy_grants=true` for the model, or list the privileges in its `grants`",
    .to_keep_source = "make the model incremental, so that dbt keeps its table"};

}  // namespace dtplan::change

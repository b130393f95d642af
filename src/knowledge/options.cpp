#include "knowledge/options.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace dtplan::knowledge {

std::span<const Option> options_of(OptionsOf owner) {
  using enum Option::Takes;
  static const std::vector<std::string> truths = {"TRUE", "FALSE"};
  static const std::array<std::vector<Option>, 4> all = {{
      {
          {"TARGET_LAG", anything, {"DOWNSTREAM", "'1 minute'", "'5 minutes'", "'15 minutes'", "'1 hour'", "'1 day'"}},
          {"WAREHOUSE", warehouse},
          {"REFRESH_MODE", choice, {"AUTO", "INCREMENTAL", "ADAPTIVE", "CUSTOM_INCREMENTAL", "FULL"}},
          {"INITIALIZE", choice, {"ON_CREATE", "ON_SCHEDULE"}, true},
          {"COMMENT"},
          {"SCHEDULER", choice, {"ENABLE", "DISABLE"}},
          {"INITIALIZATION_WAREHOUSE", warehouse},
          {"DATA_RETENTION_TIME_IN_DAYS"},
          {"MAX_DATA_EXTENSION_TIME_IN_DAYS"},
          {"COPY", other_syntax},
          {"ROW_TIMESTAMP", choice, truths},
          {"CHANGE_TRACKING", choice, truths},
          {"DEFAULT_DDL_COLLATION"},
          {"LOG_LEVEL"},
          {"DATA_METRIC_SCHEDULE"},
          {"EXTERNAL_VOLUME", anything, {}, true},
          {"CATALOG", choice, {"'SNOWFLAKE'"}, true},
          {"BASE_LOCATION", anything, {}, true},
          {"TARGET_FILE_SIZE"},
          {"PATH_LAYOUT"},
          {"ICEBERG_VERSION"},
          {"TABLE_PROPERTIES"},
      },
      {
          {"WAREHOUSE", warehouse},
          {"SCHEDULE", anything, {"'5 MINUTES'", "'60 MINUTES'", "'USING CRON 0 6 * * * UTC'"}},
          {"OVERLAP_POLICY", choice, {"NO_OVERLAP", "ALLOW_CHILD_OVERLAP", "ALLOW_ALL_OVERLAP"}},
          {"ALLOW_OVERLAPPING_EXECUTION", choice, truths},
          {"USER_TASK_TIMEOUT_MS"},
          {"SUSPEND_TASK_AFTER_NUM_FAILURES"},
          {"TASK_AUTO_RETRY_ATTEMPTS"},
          {"USER_TASK_MINIMUM_TRIGGER_INTERVAL_IN_SECONDS"},
          {"TARGET_COMPLETION_INTERVAL", anything, {"'5 MINUTES'", "'1 HOUR'"}},
          {"USER_TASK_MANAGED_INITIAL_WAREHOUSE_SIZE"},
          {"SERVERLESS_TASK_MIN_STATEMENT_SIZE"},
          {"SERVERLESS_TASK_MAX_STATEMENT_SIZE"},
          {"ERROR_INTEGRATION"},
          {"SUCCESS_INTEGRATION"},
          {"FINALIZE"},
          {"CONFIG"},
          {"COMMENT"},
      },
      {
          {"APPEND_ONLY", choice, truths, true},
          {"INSERT_ONLY", choice, truths, true},
          {"SHOW_INITIAL_ROWS", choice, truths, true},
          {"COMMENT"},
      },
      {
          {"WAREHOUSE_SIZE"},
          {"WAREHOUSE_TYPE", choice, {"STANDARD", "'SNOWPARK-OPTIMIZED'", "ADAPTIVE", "INTERACTIVE"}},
          {"GENERATION", choice, {"'1'", "'2'"}},
          {"RESOURCE_CONSTRAINT"},
          {"AUTO_SUSPEND", anything, {"60", "300", "600"}},
          {"AUTO_RESUME", choice, truths},
          {"MIN_CLUSTER_COUNT"},
          {"MAX_CLUSTER_COUNT"},
          {"MAX_CONCURRENCY_LEVEL"},
          {"SCALING_POLICY", choice, {"STANDARD", "ECONOMY"}},
          {"COMMENT"},
      },
  }};
  return all[std::to_underlying(owner)];
}

const Option* option_of(OptionsOf owner, std::string_view key) {
  const auto options = options_of(owner);
  const auto found = std::ranges::find(options, key, &Option::key);
  return found == options.end() ? nullptr : &*found;
}

std::vector<std::string> choices_of(OptionsOf owner, std::string_view key) {
  std::vector<std::string> choices;
  for (const std::string& value : option_of(owner, key)->values) choices.emplace_back(unquoted(value));
  return choices;
}

std::span<const DbtSetting> dbt_settings() {
  static const std::vector<std::string> truths = {"true", "false"};
  static const std::vector<DbtSetting> all = {
      {"materialized", "", {"'dynamic_table'", "'view'", "'table'", "'incremental'", "'ephemeral'"}},
      {"target_lag", "TARGET_LAG"},
      {"snowflake_warehouse", "WAREHOUSE"},
      {"refresh_warehouse", "WAREHOUSE"},
      {"snowflake_initialization_warehouse", "INITIALIZATION_WAREHOUSE"},
      {"refresh_mode", "REFRESH_MODE"},
      {"initialize", "INITIALIZE"},
      {"scheduler", "SCHEDULER"},
      {"external_volume", "EXTERNAL_VOLUME"},
      {"on_configuration_change", "", {"'apply'", "'continue'", "'fail'"}},
      {"table_format", "", {"'iceberg'"}},
      {"transient", "", truths},
      {"copy_grants", "", truths},
      {"enabled", "", truths},
      {"cluster_by"},
      {"immutable_where"},
      {"row_access_policy"},
  };
  return all;
}

}  // namespace dtplan::knowledge

#include <nlohmann/json.hpp>

#include <cmath>
#include "account/exports/store.h"
#include "base/duration.h"
#include "base/secrets.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

using Json = nlohmann::json;

Json json_cell(const Row& row, std::string_view column) {
  if (row.cell(column).empty()) return nullptr;
  Json value = Json::parse(row.cell(column), nullptr, false);
  if (value.is_structured()) return value;
  row.unreadable(column, "is not a JSON object or list");
  return nullptr;
}

// Snowflake's documentation spells these keys in both cases, with and without underscores.
const Json& member(const Json& object, std::string_view key) {
  static const Json none;
  if (!object.is_object()) return none;
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    std::string name = entry.key();
    std::erase(name, '_');
    if (equal_ignoring_case(name, key)) return *entry;
  }
  return none;
}

std::string text_member(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : std::string();
}

float seconds_member(const Row& row, const Json& statistics, std::string_view key, float otherwise) {
  constexpr double most_milliseconds = 1e12;
  const Json& value = member(statistics, key);
  if (value.is_number() && std::abs(value.get<double>()) <= most_milliseconds) return value.get<float>() / 1000;
  if (!value.is_null()) row.unreadable("STATISTICS", fmt("has an impossible {}", key));
  return otherwise;
}

struct Scheduling {
  bool suspended = false;
  std::string reason;
  std::string message;
};

Scheduling scheduling(const Row& row) {
  constexpr std::string_view column = "SCHEDULING_STATE";
  if (row.cell(column).empty()) return {};
  const Json object = row.cell(column).starts_with('{') ? json_cell(row, column) : Json();
  const std::string state = object.is_null() ? row.word(column) : upper(text_member(object, "state"));
  if (state != "SUSPENDED" && state != "ACTIVE" && state != "RUNNING") {
    row.unreadable(column, "is not one of ACTIVE, RUNNING, SUSPENDED");
  }
  return {state == "SUSPENDED", upper(text_member(object, "reasonCode")),
          without_credentials(text_member(object, "reasonMessage"))};
}

DynamicTable& present_table(const Row& row, Kind kind, Metadata& metadata) {
  const Scheduling state = scheduling(row);
  DynamicTable& table = metadata.dynamic_tables[row.name()];
  table.exists = true;
  table.suspended_in.erase(kind);
  if (state.suspended) table.suspended_in.insert(kind);
  if (state.suspended && !state.reason.empty()) {
    table.suspended_reason = state.reason;
    table.suspended_message = state.message;
  }
  return table;
}

void note_data_timestamp(DynamicTable& table, std::optional<Time> data_timestamp, Time taken_at) {
  if (!data_timestamp || data_timestamp < table.data_timestamp) return;
  table.data_timestamp = data_timestamp;
  table.seen_at = taken_at;
}

void note_error(DynamicTable& table, const Row& row, Time time, std::string_view prefix) {
  if (table.last_error && table.last_error->data_timestamp >= time) return;
  table.last_error = {time, row.text(fmt("{}_CODE", prefix)), without_credentials(row.cell(fmt("{}_MESSAGE", prefix)))};
}

void note_declared_lag(DynamicTable& table, const Row& row, std::optional<double> seconds) {
  if (table.shown) return;
  const bool downstream = row.choice("TARGET_LAG_TYPE", {"USER_DEFINED", "DOWNSTREAM"}) == "DOWNSTREAM";
  table.lag_seconds = downstream || row.is_unreadable("TARGET_LAG_TYPE") || seconds == 0 ? std::nullopt : seconds;
}

std::optional<RefreshState> refresh_state(const Row& row, std::string_view column) {
  const std::string state = row.word(column);
  if (state == "SUCCEEDED") return RefreshState::succeeded;
  if (state == "FAILED") return RefreshState::failed;
  if (state == "UPSTREAM_FAILED") return RefreshState::upstream_failed;
  if (state == "CANCELLED") return RefreshState::cancelled;
  if (state == "SKIPPED") {
    return row.word(fmt("{}_CODE", column)) == "UPSTREAM_FAILED" ? RefreshState::upstream_failed
                                                                 : RefreshState::skipped;
  }
  if (state == "SCHEDULED" || state == "EXECUTING" || state == "QUEUED") return std::nullopt;
  return row.unreadable(column, "is not a state of a refresh");
}

bool is_failure(std::optional<RefreshState> state) {
  return state == RefreshState::failed || state == RefreshState::upstream_failed;
}

void read_durations(const Row& row, bool has_end, Refresh& refresh) {
  if (const auto start = row.time("REFRESH_START_TIME")) {
    refresh.wait_seconds = static_cast<float>(calendar::seconds_between(refresh.data_timestamp, *start));
    if (has_end) refresh.warehouse_seconds = static_cast<float>(calendar::seconds_between(*start, refresh.end));
  }
  const Json statistics = json_cell(row, "STATISTICS");
  refresh.compile_seconds = seconds_member(row, statistics, "compilationTimeMs", -1);
  refresh.warehouse_seconds = seconds_member(row, statistics, "executionTimeMs", refresh.warehouse_seconds);
}

}  // namespace

void store_dynamic_table(const Row& row, Time taken_at, Metadata& metadata) {
  const std::string lag = row.text("TARGET_LAG");
  const auto duration = parse_duration(lag);
  if (!duration && !lag.empty() && upper(lag) != "DOWNSTREAM") row.unreadable("TARGET_LAG", "is not a duration");
  const auto rows = row.count("ROWS");
  const auto bytes = row.count("BYTES");
  const auto data_timestamp = row.time("DATA_TIMESTAMP");

  DynamicTable& table = present_table(row, Kind::dynamic_tables, metadata);
  table.shown = true;
  table.text = row.text("TEXT");
  table.target_lag = lag;
  table.lag_seconds = duration.transform([](const Duration& value) { return value.seconds; });
  table.unscheduled = row.choice("SCHEDULER", {"ENABLE", "DISABLE"}) == "DISABLE";
  table.refresh_mode = row.word("REFRESH_MODE");
  table.refresh_mode_reason = row.text("REFRESH_MODE_REASON");
  table.warehouse = row.text("WAREHOUSE");
  table.rows = rows;
  table.bytes = bytes;
  note_data_timestamp(table, data_timestamp, taken_at);
}

void store_table_state(const Row& row, Time taken_at, Metadata& metadata) {
  constexpr std::string_view state_column = "LAST_COMPLETED_REFRESH_STATE";
  const auto state = row.cell(state_column).empty() ? std::nullopt : refresh_state(row, state_column);
  const auto lag = row.count("TARGET_LAG_SEC");
  auto share = row.number("TIME_WITHIN_TARGET_LAG_RATIO");
  if (share > 1) share = row.unreadable("TIME_WITHIN_TARGET_LAG_RATIO", "is not a share from 0 to 1");
  const auto data_timestamp = row.time("LATEST_DATA_TIMESTAMP");

  DynamicTable& table = present_table(row, Kind::table_states, metadata);
  note_declared_lag(table, row, lag);
  note_data_timestamp(table, data_timestamp, taken_at);
  table.share_within_lag = share;
  table.last_state = state;
  if (is_failure(state)) note_error(table, row, taken_at, state_column);
}

void store_table_graph(const Row& row, Metadata& metadata) {
  if (row.has_ended("VALID_TO")) return;
  std::vector<Name> inputs;
  for (const Json& input : json_cell(row, "INPUTS")) {
    if (auto name = parse_name(text_member(input, "name"))) {
      inputs.push_back(std::move(*name));
    } else {
      row.unreadable("INPUTS", "has an input with no name");
    }
  }
  const auto lag = row.count("TARGET_LAG_SEC");

  DynamicTable& table = present_table(row, Kind::table_graph, metadata);
  if (row.has("TARGET_LAG_SEC")) note_declared_lag(table, row, lag);
  if (row.has("INPUTS") && !row.is_unreadable("INPUTS")) table.inputs = std::move(inputs);
}

void store_refresh(const Row& row, const Reading& reading, Metadata& metadata) {
  const Name name = row.name();
  const auto state = refresh_state(row, "STATE");
  if (!state) return;
  const Time data_timestamp = row.required_time("DATA_TIMESTAMP");
  if (data_timestamp > reading.now) return;
  const auto end = row.time("REFRESH_END_TIME");
  const auto target = row.time("COMPLETION_TARGET");
  const auto lag = row.count("TARGET_LAG_SEC");
  const std::string action =
      row.choice("REFRESH_ACTION", {"NO_DATA", "INCREMENTAL", "FULL", "REINITIALIZE", "CUSTOM_INCREMENTAL"});
  const std::string trigger = row.choice("REFRESH_TRIGGER", {"SCHEDULED", "MANUAL", "CREATION"});
  Refresh refresh{.data_timestamp = data_timestamp,
                  .end = end.value_or(data_timestamp),
                  .target_lag_seconds = static_cast<float>(lag.value_or(0)),
                  .state = *state,
                  .scheduled = trigger.empty() || trigger == "SCHEDULED",
                  .has_data = action != "NO_DATA",
                  .rebuilds = action == "REINITIALIZE",
                  .late = end && target && *end > *target};
  // Slow, and only calibrate needs it.
  if (reading.job == Job::calibrate) read_durations(row, end.has_value(), refresh);

  DynamicTable& table = metadata.dynamic_tables[name];
  table.refreshes.push_back(refresh);
  if (is_failure(state)) note_error(table, row, data_timestamp, "STATE");
}

}  // namespace dtplan::account

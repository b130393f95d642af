#include <algorithm>
#include <nlohmann/json.hpp>

#include "account/credentials.h"
#include "account/exports/store.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

std::optional<RunState> run_state(const Row& row) {
  const std::string state = row.word("STATE");
  if (state == "SUCCEEDED") return RunState::succeeded;
  if (state == "SKIPPED") return RunState::skipped;
  if (state == "FAILED") return RunState::failed;
  if (state == "FAILED_AND_AUTO_SUSPENDED") return RunState::auto_suspended;
  if (state == "CANCELLED") return RunState::cancelled;
  if (state == "EXECUTING") return RunState::executing;
  if (state != "SCHEDULED") row.refuse("STATE", "is not a state of a task's run");
  return std::nullopt;
}

std::uint64_t hash_of(std::string_view id) { return id.empty() ? 0 : std::hash<std::string_view>()(id); }

void keep_failure(const Row& row, const Name& task, const TaskRun& run, TaskHistory& history, Metadata& metadata) {
  Failure failure{.task = task, .run = run};
  auto& newest = metadata.newest_failures;
  const bool is_latest = !history.latest_failure || NewestFirst()(failure, *history.latest_failure);
  const bool is_listed = newest.size() < most_listed || NewestFirst()(failure, *newest.rbegin());
  if (!is_latest && !is_listed) return;
  failure.error_code = row.text("ERROR_CODE");
  failure.error_message = without_credentials(row.cell("ERROR_MESSAGE"));
  failure.query_id = row.text("QUERY_ID");
  if (is_latest) history.latest_failure = failure;
  newest.insert(std::move(failure));
  if (newest.size() > most_listed) newest.erase(std::prev(newest.end()));
}

// A JSON list of names; in old exports and in the TASKS view, perhaps just names with commas between them.
std::vector<Name> predecessors(const Row& row, const Name& task) {
  const std::string_view cell = row.cell("PREDECESSORS");
  std::vector<std::string> written;
  if (cell.starts_with('[')) {
    const auto list = nlohmann::json::parse(cell, nullptr, false);
    if (!list.is_array() || !std::ranges::all_of(list, &nlohmann::json::is_string)) {
      row.refuse("PREDECESSORS", "is not a JSON list of names");
    }
    written = list.get<std::vector<std::string>>();
  } else if (!cell.empty()) {
    for (const std::string_view part : split(cell, ',')) written.emplace_back(part);
  }
  std::vector<Name> names;
  for (const std::string& text : written) {
    const auto name = parse_name(text);
    if (!name) row.refuse("PREDECESSORS", "is not a list of names");
    names.push_back({task.database, task.schema, name->object});  // a graph is within one schema
  }
  return names;
}

}  // namespace

void store_task_run(const Row& row, const Reading& reading, Metadata& metadata) {
  const Time now = reading.now;
  const Name task = row.name();
  const auto state = run_state(row);
  const Time scheduled = row.required_time("SCHEDULED_TIME");
  if (!state || scheduled > now) return;
  const std::string from = row.word("SCHEDULED_FROM");
  const Time completed = row.time("COMPLETED_TIME").value_or(state == RunState::executing ? now : scheduled);
  const TaskRun run{.scheduled = scheduled,
                    .completed = std::max(scheduled, completed),
                    .query = hash_of(row.cell("QUERY_ID")),
                    .group = hash_of(row.cell("GRAPH_RUN_GROUP_ID")),
                    .attempt = static_cast<std::uint16_t>(std::min(row.number("ATTEMPT_NUMBER").value_or(1), 65535.0)),
                    .state = *state,
                    .by_schedule = from.empty() || from == "SCHEDULE"};
  TaskHistory& history = metadata.task_history[task];
  history.runs.push_back(run);
  if (run.failed() && !(reading.ignores && reading.ignores(task))) keep_failure(row, task, run, history, metadata);
}

void store_task(const Row& row, Metadata& metadata) {
  if (row.time("DELETED")) return;
  const Name name = row.name();
  const std::string state = row.word("STATE");
  if (state != "STARTED" && state != "SUSPENDED") row.refuse("STATE", "is neither started nor suspended");
  metadata.tasks[name] = {.started = state == "STARTED",
                          .schedule = row.text("SCHEDULE"),
                          .predecessors = predecessors(row, name),
                          .condition = row.text("CONDITION"),
                          .definition = row.text("DEFINITION"),
                          .suspended_reason = row.word("LAST_SUSPENDED_REASON"),
                          .created_on = row.time("CREATED_ON"),
                          .committed_on = row.time("LAST_COMMITTED_ON"),
                          .suspended_on = row.time("LAST_SUSPENDED_ON")};
}

void store_stream(const Row& row, Metadata& metadata) {
  if (row.time("DELETED")) return;
  metadata.streams[row.name()] = {
      .table_name = row.text("TABLE_NAME"),
      .source_type = row.word("SOURCE_TYPE"),
      .mode = row.word("MODE"),
      .invalid_reason = row.word("INVALID_REASON") == "N/A" ? "" : row.text("INVALID_REASON"),
      .stale = row.flag("STALE").value_or(false),
      .stale_after = row.time("STALE_AFTER")};
}

}  // namespace dtplan::account

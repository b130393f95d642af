#include <algorithm>
#include <nlohmann/json.hpp>

#include "account/exports/store.h"
#include "base/secrets.h"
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

// The name takes the database and schema of `task`, since all tasks of a graph are in one schema.
std::optional<Name> related_name(const Row& row, std::string_view column, const nlohmann::json& written,
                                 const Name& task) {
  const auto name = written.is_string() ? parse_name(written.get<std::string>()) : std::nullopt;
  if (!name) return row.unreadable(column, "holds something that is not a name");
  return Name{task.database, task.schema, name->object};
}

std::vector<Name> related_names(const Row& row, std::string_view column, const nlohmann::json& list, const Name& task) {
  std::vector<Name> names;
  if (!list.is_array()) {
    row.unreadable(column, "has no JSON list of names");
    return names;
  }
  for (const nlohmann::json& written : list) {
    if (auto name = related_name(row, column, written, task)) names.push_back(std::move(*name));
  }
  return names;
}

// A JSON list of names; in old exports and in the TASKS view, perhaps just names with commas between them.
std::vector<Name> predecessors(const Row& row, const Name& task) {
  const std::string_view cell = row.cell("PREDECESSORS");
  if (cell.empty()) return {};
  return related_names(
      row, "PREDECESSORS",
      cell.starts_with('[') ? nlohmann::json::parse(cell, nullptr, false) : nlohmann::json(split(cell, ',')), task);
}

void read_relations(const Row& row, const Name& name, Task& task) {
  constexpr std::string_view column = "TASK_RELATIONS";
  if (row.cell(column).empty()) return;
  const auto relations = nlohmann::json::parse(row.cell(column), nullptr, false);
  task.has_relations = relations.is_object();
  if (!task.has_relations) {
    row.unreadable(column, "is not a JSON object");
    return;
  }
  for (const auto& [key, value] : relations.items()) {
    if (value.is_null() || (value.is_string() && value.get_ref<const std::string&>().empty())) continue;
    if (key == "Predecessors" && task.predecessors.empty()) task.predecessors = related_names(row, column, value, name);
    if (key == "FinalizerTask") task.finalizer = related_name(row, column, value, name);
    if (key == "FinalizedRootTask") task.finalized_root = related_name(row, column, value, name);
    if (key == "TaskGraph" || key == "FinalizedGraph") task.graph = related_name(row, column, value, name);
  }
}

}  // namespace

void store_task_run(const Row& row, const Reading& reading, Metadata& metadata) {
  const Time now = reading.now;
  const Name task = row.name();
  const auto state = run_state(row);
  if (!state) {
    if (const auto due = row.time("SCHEDULED_TIME"); due && *due <= now)
      metadata.queued_runs[task] = std::max(metadata.queued_runs[task], *due);
    return;
  }
  const Time scheduled = row.required_time("SCHEDULED_TIME");
  if (scheduled > now) return;
  const std::string from = row.choice(
      "SCHEDULED_FROM", {"SCHEDULE", "EXECUTE_TASK", "EXECUTE TASK", "MANUAL RETRY", "AUTOMATIC RETRY", "TRIGGER"});
  const Time completed = row.time("COMPLETED_TIME").value_or(state == RunState::executing ? now : scheduled);
  const TaskRun run{.scheduled = scheduled,
                    .completed = std::max(scheduled, completed),
                    .query = hash_of(row.cell("QUERY_ID")),
                    .group = hash_of(row.cell("GRAPH_RUN_GROUP_ID")),
                    .attempt = static_cast<std::uint16_t>(std::min(row.count("ATTEMPT_NUMBER").value_or(1), 65535.0)),
                    .state = *state,
                    .by_schedule = (from.empty() && !row.is_unreadable("SCHEDULED_FROM")) || from == "SCHEDULE"};
  TaskHistory& history = metadata.task_history[task];
  history.runs.push_back(run);
  if (row.is_unreadable("COMPLETED_TIME") || row.is_unreadable("SCHEDULED_FROM")) history.timing_is_unread = true;
  if (run.failed() && !(reading.ignores && reading.ignores(task))) keep_failure(row, task, run, history, metadata);
}

void store_task(const Row& row, Metadata& metadata) {
  if (row.has_ended("DELETED")) return;
  const Name name = row.name();
  const std::string state = row.word("STATE");
  if (state != "STARTED" && state != "SUSPENDED") row.refuse("STATE", "is neither started nor suspended");
  Task& task = metadata.tasks[name] = {.started = state == "STARTED",
                                       .schedule = row.text("SCHEDULE"),
                                       .predecessors = predecessors(row, name),
                                       .condition = row.text("CONDITION"),
                                       .definition = row.text("DEFINITION"),
                                       .suspended_reason = row.word("LAST_SUSPENDED_REASON"),
                                       .created_on = row.time("CREATED_ON"),
                                       .committed_on = row.time("LAST_COMMITTED_ON"),
                                       .suspended_on = row.time("LAST_SUSPENDED_ON")};
  read_relations(row, name, task);
  task.links_are_unread = row.is_unreadable("PREDECESSORS") || row.is_unreadable("TASK_RELATIONS");
  task.dates_are_unread = row.is_unreadable("CREATED_ON") || row.is_unreadable("LAST_COMMITTED_ON") ||
                          row.is_unreadable("LAST_SUSPENDED_ON");
}

void store_stream(const Row& row, Metadata& metadata) {
  if (row.has_ended("DELETED")) return;
  const std::string mode = row.choice("MODE", {"DEFAULT", "APPEND_ONLY", "INSERT_ONLY"});
  metadata.streams[row.name()] = {
      .table_name = row.text("TABLE_NAME"),
      .source_type = row.word("SOURCE_TYPE"),
      .mode = mode,
      .mode_is_unread = row.is_unreadable("MODE"),
      .invalid_reason = row.word("INVALID_REASON") == "N/A" ? "" : row.text("INVALID_REASON"),
      .stale = row.flag("STALE").value_or(false),
      .stale_after = row.time("STALE_AFTER")};
}

}  // namespace dtplan::account

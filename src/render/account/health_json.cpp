#include <algorithm>

#include "base/text.h"
#include "change/baseline/fingerprint.h"
#include "render/account/health.h"
#include "render/json_parts.h"

namespace dtplan::render {
namespace {

constexpr std::size_t longest_pagerduty_summary = 250;  // PagerDuty's limit is 1024 bytes
constexpr std::size_t longest_json_error = 4000;

Json time_or_null(const std::optional<calendar::Time>& time) { return time ? Json(calendar::iso_text(*time)) : Json(); }

Json named(const Name& name, const char* key) {
  return {{"database_name", text_or_null(name.database)},
          {"schema_name", text_or_null(name.schema)},
          {key, text_or_null(name.object)}};
}

Json entry(const Name& name, const char* key, const Json& facts, const account::Advice& advice) {
  Json object = named(name, key);
  object.update(facts);
  object["downstream"] = advice.downstream;
  object["more_downstream"] = advice.more_downstream;
  object["fix"] = text_or_null(advice.command);
  object["catch"] = text_or_null(advice.caveat);
  return object;
}

Json json_of(const account::FailedRun& failed) {
  const account::Failure& failure = failed.failure;
  return entry(failure.task, "task_name",
               {{"state", failure.run.state == account::RunState::failed ? "FAILED" : "FAILED_AND_AUTO_SUSPENDED"},
                {"error_code", text_or_null(failure.error_code)},
                {"error_message", text_or_null(failure.error_message)},
                {"scheduled_time", calendar::iso_text(failure.run.scheduled)},
                {"query_id", text_or_null(failure.query_id)},
                {"attempt", failure.run.attempt},
                {"recovered", failed.recovered}},
               failed.advice);
}

Json json_of(const account::TroubledStream& troubled) {
  return entry(troubled.name, "stream_name",
               {{"table_name", text_or_null(troubled.stream.table_name)},
                {"stream_mode", text_or_null(troubled.stream.mode)},
                {"stale_after", time_or_null(troubled.stream.stale_after)},
                {"invalid_reason", text_or_null(troubled.stream.invalid_reason)}},
               troubled.advice);
}

Json json_of(const account::MissedRun& missed) {
  return entry(missed.name, "task_name",
               {{"schedule", missed.schedule},
                {"expected_time", calendar::iso_text(missed.due)},
                {"last_run_time", time_or_null(missed.last_run)}},
               missed.advice);
}

Json json_of(const account::SuspendedTask& task) {
  return entry(task.name, "task_name",
               {{"reason", text_or_null(task.reason)},
                {"suspended_on", time_or_null(task.since)},
                {"unhealthy", task.by_errors},
                {"error_code", task.failure ? text_or_null(task.failure->error_code) : Json()},
                {"error_message", task.failure ? text_or_null(task.failure->error_message) : Json()},
                {"resumed", task.resumed}},
               task.advice);
}

Json json_of(const account::LaggingTable& table) {
  return entry(table.name, "table_name",
               {{"problem", table.problem},
                {"target_lag_seconds", or_null(table.target_lag_seconds)},
                {"lag_seconds", or_null(table.lag_seconds)},
                {"data_timestamp", time_or_null(table.data_timestamp)},
                {"error_code", text_or_null(table.error_code)},
                {"error_message", text_or_null(table.error_message)}},
               table.advice);
}

Json json_of(const account::NotChecked& gap) {
  return {{"check", to_string(gap.check)}, {"reason", gap.reason}, {"in_part", gap.in_part}};
}

Json json_of(const account::Export& input) {
  return {{"source", input.origin}, {"kind", to_string(input.kind)}, {"rows", input.rows}, {"cut_off", input.cut_off}};
}

Json json_of(const account::Incident* incident) {
  return entry(incident->name, "name",
               {{"check", to_string(incident->check)},
                {"summary", incident->summary},
                {"error", text_or_null(shortened(incident->error, longest_json_error))}},
               incident->advice);
}

Json json_of(const account::Recovery& recovery) {
  Json object = named(recovery.name, "name");
  object["check"] = to_string(recovery.check);
  object["summary"] = recovery_text(recovery);
  return object;
}

Json json_of(account::Check check) { return to_string(check); }

template <typename Item>
Json list_of(const std::vector<Item>& items, std::size_t most = SIZE_MAX) {
  Json list = Json::array();
  for (const Item& item : std::span(items).first(std::min(items.size(), most))) list.push_back(json_of(item));
  return list;
}

// An incident has the same key on every run and machine. The name is hashed to fit PagerDuty's 255 characters.
std::string deduplication_key(account::Check check, const Name& name) {
  return fmt("dtplan/{}/{}", to_string(check), change::lasting_hash(name.text()));
}

}  // namespace

std::string health_json(const account::Report& report) {
  return to_text({{"schema_version", schema_version},
                  {"checked_at", calendar::iso_text(report.checked_at)},
                  {"lookback_hours", report.lookback_hours},
                  {"stale_within_seconds", report.stale_within_seconds},
                  {"status", to_string(report.status)},
                  {"total_failed_tasks", report.total_failed_runs},
                  {"total_recovered_by_retry", report.total_recovered_runs},
                  {"failed_tasks", list_of(report.failed_runs)},
                  {"total_stale_streams", report.stale_streams.size()},
                  {"stale_streams", list_of(report.stale_streams, account::most_listed)},
                  {"streams_at_risk", list_of(report.streams_at_risk)},
                  {"missed_runs", list_of(report.missed_runs)},
                  {"suspended_tasks", list_of(report.suspended_tasks)},
                  {"lagging_dynamic_tables", list_of(report.lagging_tables)},
                  {"mended", report.mended},
                  {"checked", list_of(report.checked)},
                  {"not_checked", list_of(report.not_checked)},
                  {"inputs", list_of(report.inputs)},
                  {"errors", report.errors},
                  {"warnings", report.warnings}});
}

std::string webhook_json(const account::Notice& notice) {
  return to_text({{"schema_version", schema_version},
                  {"checked_at", calendar::iso_text(notice.report.checked_at)},
                  {"status", to_string(notice.report.status)},
                  {"opened", list_of(notice.opened)},
                  {"recovered", list_of(notice.recovered)},
                  {"still_open", notice.still_open}});
}

std::string pagerduty_event(const account::Notice& notice, const std::string& routing_key) {
  if (notice.opened.empty()) {
    const account::Recovery& recovery = notice.recovered.front();
    return to_text({{"routing_key", routing_key},
                    {"event_action", "resolve"},
                    {"dedup_key", deduplication_key(recovery.check, recovery.name)}});
  }
  const account::Incident* incident = notice.opened.front();
  return to_text({{"routing_key", routing_key},
                  {"event_action", "trigger"},
                  {"dedup_key", deduplication_key(incident->check, incident->name)},
                  {"client", "dtplan"},
                  {"payload",
                   {{"summary", shortened(incident->summary, longest_pagerduty_summary)},
                    {"source", incident->name.object.empty() ? "dtplan" : incident->name.text()},
                    {"severity", incident->check == account::Check::streams_at_risk ? "warning" : "error"},
                    {"timestamp", calendar::iso_text(notice.report.checked_at)},
                    {"class", to_string(incident->check)},
                    {"custom_details", json_of(incident)}}}});
}

}  // namespace dtplan::render

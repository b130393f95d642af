#include <algorithm>
#include <array>

#include "account/health/checks.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

struct CheckName {
  Check check;
  std::string_view key;
  std::string_view title;
};

constexpr std::array<CheckName, 7> check_names = {{
    {Check::audit, "audit", "the audit itself"},
    {Check::suspended_tasks, "suspended_tasks", "suspended tasks"},
    {Check::stale_streams, "stale_streams", "stale streams"},
    {Check::failed_tasks, "failed_tasks", "failed tasks"},
    {Check::missed_runs, "missed_runs", "missed runs"},
    {Check::dynamic_tables, "lagging_dynamic_tables", "dynamic tables"},
    {Check::streams_at_risk, "streams_at_risk", "streams at risk"},
}};

Report empty_report(const AuditOptions& options) {
  return {.checked_at = options.now,
          .lookback_hours = options.lookback_hours,
          .stale_within_seconds = options.stale_within_seconds};
}

void warn_of_old_exports(const Metadata& metadata, Report& report) {
  const auto oldest = std::ranges::min_element(metadata.exports, {}, &Export::taken_at);
  if (oldest == metadata.exports.end() || report.checked_at - oldest->taken_at < std::chrono::hours(2)) return;
  report.warnings.push_back(fmt("{} was saved at {}, so anything that happened later is not checked", oldest->origin,
                                calendar::short_text(oldest->taken_at)));
}

// Unreadable input may hide a problem, so the account is then never reported as healthy.
void conclude(Report& report) {
  const bool complete = report.errors.empty() && !report.checked.empty();
  report.status = !report.incidents.empty() ? Status::unhealthy : complete ? Status::healthy : Status::unknown;
  if (!complete) {
    report.incidents.push_back(
        {.summary = report.checked.empty() ? "The audit could not run" : "The audit could not read everything",
         .error = report.errors.empty() ? "no check had any data" : report.errors.front()});
  }
  std::ranges::stable_sort(report.incidents, {}, &Incident::check);
}

}  // namespace

std::string_view to_string(Check check) { return std::ranges::find(check_names, check, &CheckName::check)->key; }
std::string_view title(Check check) { return std::ranges::find(check_names, check, &CheckName::check)->title; }

std::optional<Check> parse_check(std::string_view text) {
  const auto found = std::ranges::find(check_names, text, &CheckName::key);
  return found == check_names.end() ? std::nullopt : std::optional(found->check);
}

std::string_view to_string(Status status) {
  return status == Status::healthy ? "healthy" : status == Status::unhealthy ? "unhealthy" : "unknown";
}

std::size_t closest_match(const std::vector<settings::NamePrefix>& prefixes, const Name& name) {
  const std::array<std::string_view, 3> parts = {name.database, name.schema, name.object};
  std::size_t longest = 0;
  for (const settings::NamePrefix& prefix : prefixes) {
    if (std::ranges::equal(prefix, std::span(parts).first(prefix.size()), equal_ignoring_case)) {
      longest = std::max(longest, prefix.size());
    }
  }
  return longest;
}

std::string error_text(std::string_view code, std::string_view message) {
  return fmt("{}{}{}", code, code.empty() || message.empty() ? "" : ": ", message);
}

bool Audit::begin(Check check, const std::optional<std::string>& obstacle, std::initializer_list<Kind> kinds) const {
  if (obstacle) {
    report.not_checked.push_back({check, *obstacle});
    return false;
  }
  report.checked.push_back(check);
  for (const Kind kind : kinds) {
    if (const auto broken = metadata.broken_rows.find(kind); broken != metadata.broken_rows.end()) {
      const std::string reason = fmt("{} of {} could not be read", counted(broken->second, "row"), title(kind));
      report.not_checked.push_back({check, reason, true});
    }
  }
  return true;
}

const TaskHistory* Audit::history_of(const Name& task) const {
  for (const Name& name :
       {task, Name{"", task.schema, task.object}, Name{task.database, "", task.object}, Name{"", "", task.object}}) {
    if (const auto found = metadata.task_history.find(name); found != metadata.task_history.end())
      return &found->second;
  }
  return nullptr;
}

Report audit(const Metadata& metadata, const AuditOptions& options) {
  Report report = empty_report(options);
  report.inputs = metadata.exports;
  report.errors = metadata.errors;
  report.warnings = metadata.warnings;
  warn_of_old_exports(metadata, report);

  const Lineage lineage(metadata);
  const Audit context{metadata, options, lineage, report};
  check_failed_tasks(context);
  check_streams(context);
  check_missed_runs(context);
  check_suspended_tasks(context);
  check_dynamic_tables(context);
  conclude(report);
  return report;
}

Report failed_audit(const std::string& cause, const AuditOptions& options) {
  Report report = empty_report(options);
  report.errors = {cause};
  for (const CheckName& name : std::span(check_names).subspan(1)) {
    report.not_checked.push_back({name.check, "the audit could not run"});
  }
  conclude(report);
  return report;
}

}  // namespace dtplan::account

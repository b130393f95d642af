#include "account/health/checks.h"
#include "account/sql_text.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

// Snowflake suspends the root for the failures of any member.
std::optional<Failure> latest_failure_in_graph(const Audit& audit, const Name& root) {
  std::optional<Failure> latest;
  for (const Name& member : audit.lineage.members_of(root)) {
    const TaskHistory* history = audit.history_of(member);
    if (history == nullptr || !history->latest_failure) continue;
    if (!latest || NewestFirst()(*history->latest_failure, *latest)) latest = history->latest_failure;
  }
  return latest;
}

Incident incident_of(const SuspendedTask& task) {
  Incident incident{.check = Check::suspended_tasks,
                    .name = task.name,
                    .summary = fmt("{} was suspended by errors", task.name.text()),
                    .advice = task.advice};
  if (task.since) incident.summary += " at " + calendar::short_text(*task.since);
  if (!task.failure) return incident;
  if (task.failure->task.object != task.name.object) incident.summary += ", last in " + task.failure->task.text();
  incident.error = error_text(task.failure->error_code, task.failure->error_message);
  return incident;
}

}  // namespace

void check_suspended_tasks(const Audit& audit) {
  const auto obstacle = audit.metadata.obstacle(Kind::tasks, {"LAST_SUSPENDED_REASON"});
  if (!audit.begin(Check::suspended_tasks, obstacle, {Kind::tasks})) return;
  for (const auto& [name, task] : audit.metadata.tasks) {
    if (task.started || audit.ignores(name)) continue;
    SuspendedTask suspended{.name = name,
                            .reason = task.suspended_reason,
                            .since = task.suspended_on,
                            .by_errors = task.suspended_reason == "SUSPENDED_DUE_TO_ERRORS",
                            .advice = audit.lineage.impact_of(name)};
    suspended.advice.command = fmt("ALTER TASK {} RESUME;", sql_name(name));
    if (suspended.by_errors) {
      if (audit.lineage.graph_object_of(name))
        suspended.advice.command = fmt("ALTER {} RESUME;", audit.lineage.starter_of(name));
      suspended.failure = latest_failure_in_graph(audit, name);
      suspended.advice.caveat = "Fix the cause first, or Snowflake will suspend it again. Missed runs are not rerun.";
      audit.report.incidents.push_back(incident_of(suspended));
    } else {
      const bool has_root = !task.graph && (!task.predecessors.empty() || audit.lineage.root_of(name) != name);
      suspended.advice.caveat =
          !has_root ? "It may have been suspended on purpose." : "Suspend its root task before you resume this one.";
    }
    audit.report.suspended_tasks.push_back(std::move(suspended));
  }
}

}  // namespace dtplan::account

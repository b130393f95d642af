#include <algorithm>

#include "account/health/checks.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

// For each run of a graph, its last successful attempt. Attempts with no run id are matched by scheduled time.
class Retries {
 public:
  explicit Retries(const TaskHistory& history) {
    for (const TaskRun& run : history.runs) {
      if (run.state == RunState::succeeded && run.attempt > 1) succeeded_[key(run)] = run.attempt;
    }
  }

  bool mended(const TaskRun& failed) const {
    const auto found = succeeded_.find(key(failed));
    return found != succeeded_.end() && found->second > failed.attempt;
  }

 private:
  static std::pair<std::uint64_t, Time> key(const TaskRun& run) {
    return {run.group, run.group == 0 ? run.scheduled : Time()};
  }

  std::map<std::pair<std::uint64_t, Time>, int> succeeded_;
};

// Whether the last run that did any work succeeded. Skipped runs count only when there is no other.
bool is_proven(const TaskHistory& history) {
  const auto last = std::ranges::find_last_if(
      history.runs, [](const TaskRun& run) { return run.failed() || run.state == RunState::succeeded; });
  return last.empty() || !last.front().failed();
}

Advice advice_for(const Audit& audit, const Name& task, const TaskHistory& history) {
  Advice advice = audit.lineage.impact_of(task);
  const std::string starter = audit.lineage.starter_of(task);
  if (is_proven(history)) {
    advice.command = fmt("EXECUTE {};", starter);
    advice.caveat = "A later run succeeded, so you need this only if each run processes just its own time window.";
  } else if (history.latest_failure->run.state == RunState::auto_suspended) {
    advice.command = fmt("ALTER {} RESUME;", starter);
    advice.caveat = "Fix the cause first, or Snowflake will suspend it again. Missed runs are not rerun.";
  } else if (audit.lineage.graph_object_of(task)) {
    advice.command = fmt("EXECUTE {};", starter);
    advice.caveat = "Fix the cause first. This command runs the whole task graph again.";
  } else {
    advice.command = fmt("EXECUTE {} RETRY LAST;", starter);
    advice.caveat =
        "Fix the cause first. If your fix changes the task graph, leave out RETRY LAST; the whole graph then runs "
        "again.";
  }
  if (!audit.lineage.knows_root_of(task))
    advice.caveat += " If this task has a predecessor or is a finalizer, name its root instead.";
  return advice;
}

std::optional<std::string> why_failures_unchecked(const Audit& audit) {
  if (auto reason = audit.metadata.obstacle(Kind::task_history)) return reason;
  std::optional<Time> newest;
  for (const auto& [name, history] : audit.metadata.task_history) {
    newest = std::max(newest, std::optional(history.runs.back().scheduled));
  }
  if (!newest) return fmt("TASK_HISTORY has no run up to {}", calendar::short_text(audit.options.now));
  if (*newest >= audit.options.window_start()) return std::nullopt;
  return fmt("the newest run in TASK_HISTORY is from {}, before the window; export it again, or pass --now",
             calendar::short_text(*newest));
}

void check_failures_of(const Audit& audit, const Name& task, const TaskHistory& history) {
  const Retries retries(history);
  std::size_t failed = 0;
  std::size_t recovered = 0;
  for (const TaskRun& run : history.runs) {
    if (!run.failed() || run.scheduled < audit.options.window_start()) continue;
    ++failed;
    if (retries.mended(run)) ++recovered;
  }
  Report& report = audit.report;
  report.total_failed_runs += failed;
  report.total_recovered_runs += recovered;
  if (!is_proven(history)) report.unproven_tasks.push_back(task);
  if (failed == 0) return;
  if (failed == recovered) {
    report.mended.push_back(fmt("{} failed {}, and a retry succeeded", task.text(), counted(failed, "time")));
    return;
  }
  const Failure& latest = *history.latest_failure;
  const std::string_view outcome = is_proven(history)                             ? ", and has succeeded since"
                                   : latest.run.state == RunState::auto_suspended ? ", and was suspended for it"
                                                                                  : "";
  report.incidents.push_back({.check = Check::failed_tasks,
                              .name = task,
                              .summary = fmt("{} failed {}, last at {}{}", task.text(), counted(failed, "time"),
                                             calendar::short_text(latest.run.scheduled), outcome),
                              .error = error_text(latest.error_code, latest.error_message),
                              .advice = advice_for(audit, task, history)});
}

void note_short_histories(const Audit& audit) {
  for (const Export* result : audit.metadata.exports_of(Kind::task_history)) {
    if (result->cut_off) {
      audit.report.not_checked.push_back(
          {Check::failed_tasks, fmt("{} may be cut off, and older failures would be missing", result->origin), true});
    } else if (result->since > audit.options.window_start() + std::chrono::hours(1)) {
      audit.report.not_checked.push_back(
          {Check::failed_tasks, fmt("the history starts at {}", calendar::short_text(*result->since)), true});
      return;
    }
  }
}

}  // namespace

void check_failed_tasks(const Audit& audit) {
  if (!audit.begin(Check::failed_tasks, why_failures_unchecked(audit), {Kind::task_history})) return;
  note_short_histories(audit);
  const Metadata& metadata = audit.metadata;
  for (const auto& [name, history] : metadata.task_history) {
    if (!audit.ignores(name)) check_failures_of(audit, name, history);
  }
  for (const auto& [name, task] : metadata.tasks) {
    if (task.started && audit.history_of(name) == nullptr) audit.report.unproven_tasks.push_back(name);
  }
  for (const Failure& failure : metadata.newest_failures) {
    if (failure.run.scheduled < audit.options.window_start()) continue;
    const TaskHistory& history = metadata.task_history.at(failure.task);
    const bool recovered = Retries(history).mended(failure.run);
    audit.report.failed_runs.push_back(
        {failure, recovered, recovered ? Advice() : advice_for(audit, failure.task, history)});
  }
}

}  // namespace dtplan::account

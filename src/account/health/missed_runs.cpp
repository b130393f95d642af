#include <algorithm>

#include "account/health/checks.h"
#include "base/text.h"
#include "calendar/schedule.h"

namespace dtplan::account {
namespace {

using namespace std::chrono_literals;

constexpr auto task_history_latency = 45min;
constexpr auto start_allowance = 5min;  // a run may start late, never early

// The stretch of time in which a run would have left a row.
struct Coverage {
  Time from;
  Time to;
  bool lists_running = true;  // false for the ACCOUNT_USAGE view, which lists a run only once it has ended
};

Coverage coverage_of(const Audit& audit) {
  Coverage coverage{.from = audit.options.window_start(), .to = Time(), .lists_running = false};
  for (const Export* result : audit.metadata.exports_of(Kind::task_history)) {
    coverage.to = std::max(coverage.to, result->taken_at - (result->may_run_late() ? task_history_latency : 0min));
    coverage.lists_running = coverage.lists_running || !result->may_run_late();
    if (result->since) coverage.from = std::max(coverage.from, *result->since);
    if (!result->cut_off) continue;
    Time oldest = audit.options.now;
    for (const auto& [name, history] : audit.metadata.task_history)
      oldest = std::min(oldest, history.runs[0].scheduled);
    coverage.from = std::max(coverage.from, oldest);
  }
  return coverage;
}

std::optional<std::string> why_runs_unchecked(const Metadata& metadata) {
  if (auto reason = metadata.obstacle(Kind::tasks, {"SCHEDULE", "DATABASE_NAME", "SCHEMA_NAME"})) return reason;
  const auto exports = metadata.exports_of(Kind::task_history);
  if (exports.size() == 1 && exports.front()->pulled && exports.front()->rows == 0) return std::nullopt;  // nothing ran
  if (auto reason = metadata.obstacle(Kind::task_history)) return reason;
  if (metadata.broken_rows.contains(Kind::task_history)) return "a run may be in a row that could not be read";
  if (std::ranges::any_of(exports, &Export::pulled)) return std::nullopt;
  const bool only_errors = std::ranges::all_of(metadata.task_history, [](const auto& entry) {
    return std::ranges::all_of(entry.second.runs,
                               [](const TaskRun& run) { return run.failed() || run.state == RunState::cancelled; });
  });
  if (only_errors) return "TASK_HISTORY holds only errors, so it may leave the other runs out";
  return std::nullopt;
}

// The time from a root's scheduled run until its graph's last task ended. Snowflake skips runs that fall within it.
struct Busy {
  Time start;
  Time end;
};

std::vector<Busy> busy_stretches(const Audit& audit, const Name& root) {
  std::vector<Busy> stretches;
  if (const TaskHistory* history = audit.history_of(root)) {
    for (const TaskRun& run : history->runs) {
      if (run.by_schedule) stretches.push_back({run.scheduled, run.completed});
    }
  }
  for (const Name& member : audit.lineage.members_of(root)) {
    const TaskHistory* history = audit.history_of(member);
    for (const TaskRun& run : history != nullptr ? std::span(history->runs) : std::span<const TaskRun>()) {
      const auto next = std::ranges::upper_bound(stretches, run.scheduled, {}, &Busy::start);
      // Skip a run of the root that began over a minute after the graph's last run ended: it was started by hand.
      if (next == stretches.begin() || (member == root && run.scheduled > std::prev(next)->end + 1min)) continue;
      std::prev(next)->end = std::max(std::prev(next)->end, run.completed);
    }
    // A graph has not ended while one of its tasks waits to start. Another export may show that it has run since.
    const auto queued = audit.metadata.queued_runs.find(member);
    if (member != root && queued != audit.metadata.queued_runs.end() && !stretches.empty() &&
        queued->second >= stretches.back().start &&
        (history == nullptr || history->runs.back().scheduled < queued->second))
      stretches.back().end = std::max(stretches.back().end, audit.options.now);
  }
  return stretches;
}

std::optional<Time> due_after(const calendar::Schedule& schedule, const Busy& last, std::optional<Time> resumed) {
  if (resumed > last.end) return calendar::next_run(schedule, *resumed);
  if (schedule.cron) return calendar::next_run(schedule, last.end);
  const std::chrono::seconds interval(schedule.interval_seconds);
  return last.start + interval * ((last.end - last.start) / interval + 1);
}

void note_earlier_gaps(const Audit& audit, const Name& name, const calendar::Schedule& schedule,
                       std::span<const Busy> stretches, Time since) {
  const auto late =
      std::max<std::chrono::seconds>(start_allowance, std::chrono::seconds(schedule.interval_seconds / 2));
  std::vector<Time> gaps;
  for (std::size_t i = 1; i < stretches.size(); ++i) {
    if (stretches[i].start < since) continue;
    const auto due = due_after(schedule, stretches[i - 1], std::nullopt);
    if (due && *due >= since && *due + late <= stretches[i].start) gaps.push_back(*due);
  }
  if (gaps.empty()) return;
  audit.report.mended.push_back(fmt("{} has {} in its runs, the last from {}, and has run since", name.text(),
                                    counted(gaps.size(), "gap"), calendar::short_text(gaps.back())));
}

void report_missed(const Audit& audit, MissedRun missed) {
  missed.advice = audit.lineage.impact_of(missed.name);
  missed.advice.command = fmt("EXECUTE {};", audit.lineage.starter_of(missed.name));
  missed.advice.caveat =
      "This command runs it once. Check that its owner still has EXECUTE TASK, and that this role may see its history.";
  const std::string last = missed.last_run ? "it last ran at " + calendar::short_text(*missed.last_run)
                                           : "the history has no scheduled run of it";
  audit.report.incidents.push_back({.check = Check::missed_runs,
                                    .name = missed.name,
                                    .summary = fmt("{} did not run at {} ({}); {}", missed.name.text(),
                                                   calendar::short_text(missed.due), missed.schedule, last),
                                    .advice = missed.advice});
  audit.report.missed_runs.push_back(std::move(missed));
}

// Whether an unreadable cell might explain the missed run: the task was just resumed, or its graph was still running.
bool may_be_excused(const Audit& audit, const Name& root, const Task& task) {
  const auto has_unread_timing = [&](const Name& member) {
    const TaskHistory* history = audit.history_of(member);
    return history != nullptr && history->timing_is_unread;
  };
  const auto may_be_member = [&](const auto& entry) {
    const auto& [name, other] = entry;
    return other.links_are_unread && other.schedule.empty() && name.database == root.database &&
           name.schema == root.schema;
  };
  return task.dates_are_unread || std::ranges::any_of(audit.lineage.members_of(root), has_unread_timing) ||
         std::ranges::any_of(audit.metadata.tasks, may_be_member);
}

void check_runs_of(const Audit& audit, const Name& name, const Task& task, const Coverage& coverage) {
  const auto schedule = calendar::parse_schedule(task.schedule);
  if (!schedule) {
    audit.report.not_checked.push_back(
        {Check::missed_runs, fmt("the schedule of {} was not understood: {}", name.text(), schedule.error().message),
         true});
    return;
  }
  const std::optional<Time> resumed = std::max({task.created_on, task.committed_on, task.suspended_on});
  const std::vector<Busy> stretches = busy_stretches(audit, name);
  note_earlier_gaps(audit, name, *schedule, stretches, std::max(coverage.from, resumed.value_or(coverage.from)));

  // The ACCOUNT_USAGE view lists a run only after it ends, so allow for the duration of the slowest listed run.
  Time::duration allowance = start_allowance;
  for (const Busy& stretch : coverage.lists_running ? std::span<const Busy>() : std::span(stretches)) {
    allowance = std::max<Time::duration>(allowance, start_allowance + (stretch.end - stretch.start));
  }
  const Busy last = stretches.empty() ? Busy{coverage.from, coverage.from} : stretches.back();
  const auto due = due_after(*schedule, last, resumed);
  if (!due || *due + allowance > coverage.to) return;
  if (may_be_excused(audit, name, task)) {
    const std::string doubt = fmt("whether {} missed its run at {} depends on a cell that could not be read",
                                  name.text(), calendar::short_text(*due));
    audit.report.not_checked.push_back({Check::missed_runs, doubt, true});
    audit.report.errors.push_back(doubt);
    return;
  }
  report_missed(audit, {.name = name,
                        .schedule = task.schedule,
                        .due = *due,
                        .last_run = stretches.empty() ? std::nullopt : std::optional(last.start)});
}

}  // namespace

void check_missed_runs(const Audit& audit) {
  if (!audit.begin(Check::missed_runs, why_runs_unchecked(audit.metadata), {Kind::tasks})) return;
  const Coverage coverage = coverage_of(audit);
  std::map<Name, bool> has_schedule;  // of each task graph object
  for (const auto& [name, task] : audit.metadata.tasks) {
    if (audit.ignores(name)) continue;
    if (task.graph) has_schedule[*task.graph] |= !task.schedule.empty();
    if (task.started && !task.schedule.empty()) check_runs_of(audit, name, task, coverage);
  }
  for (const auto& [graph, is_listed] : has_schedule) {
    if (is_listed || audit.ignores(graph)) continue;
    audit.report.not_checked.push_back(
        {Check::missed_runs,
         fmt("the task graph {} has its own schedule, which SHOW TASKS does not list", graph.text()), true});
  }
}

}  // namespace dtplan::account

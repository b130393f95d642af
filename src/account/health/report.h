#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "account/exports/metadata.h"
#include "settings/health.h"

namespace dtplan::account {

// Ordered from the most urgent to the least. `audit` is the audit's own failure to run.
enum class Check { audit, suspended_tasks, stale_streams, failed_tasks, missed_runs, dynamic_tables, streams_at_risk };
enum class Status { healthy, unhealthy, unknown };

std::string_view to_string(Check check);  // its key in the JSON
std::optional<Check> parse_check(std::string_view text);
std::string_view title(Check check);
std::string_view to_string(Status status);

struct Advice {
  std::vector<std::string> downstream;  // the objects that it blocks, nearest first
  bool more_downstream = false;
  std::string command;
  std::string caveat;
};

// One thing that is wrong with one object.
struct Incident {
  Check check = Check::audit;
  Name name;            // empty for the audit itself
  std::string summary;  // a sentence that starts with the name
  std::string error;
  Advice advice;
};

struct FailedRun {
  Failure failure;
  bool recovered = false;  // by a later attempt
  Advice advice;
};

struct TroubledStream {
  Name name;
  Stream stream;
  Advice advice;
};

struct MissedRun {
  Name name;
  std::string schedule;
  Time due;
  std::optional<Time> last_run;
  Advice advice;
};

struct SuspendedTask {
  Name name;
  std::string reason;
  std::optional<Time> since;
  bool by_errors = false;
  std::optional<Failure> failure;  // the latest in its graph
  bool resumed = false;            // by --resume-tasks
  Advice advice;
};

struct LaggingTable {
  Name name;
  std::string_view problem;  // "failing", "upstream_failed", "suspended", "behind" or "often_late"
  std::optional<double> target_lag_seconds;
  std::optional<double> lag_seconds;
  std::optional<Time> data_timestamp;
  std::string error_code;
  std::string error_message;
  Advice advice;
};

struct NotChecked {
  Check check = Check::audit;
  std::string reason;
  bool in_part = false;  // it ran, but not on everything
};

struct Report {
  Time checked_at;
  int lookback_hours = 24;
  double stale_within_seconds = 0;
  Status status = Status::unknown;

  std::size_t total_failed_runs = 0;
  std::size_t total_recovered_runs = 0;
  std::vector<FailedRun> failed_runs;  // the newest
  std::vector<TroubledStream> stale_streams;
  std::vector<TroubledStream> streams_at_risk;
  std::vector<MissedRun> missed_runs;
  std::vector<SuspendedTask> suspended_tasks;
  std::vector<LaggingTable> lagging_tables;

  std::vector<Incident> incidents;   // everything that makes it unhealthy or unknown, the most urgent first
  std::vector<std::string> mended;   // problems in the window that have since been resolved
  std::vector<Name> unproven_tasks;  // not seen to succeed since they last failed, or at all
  std::vector<Check> checked;
  std::vector<NotChecked> not_checked;

  std::vector<Export> inputs;
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
};

struct AuditOptions {
  Time now;
  int lookback_hours = 24;
  double stale_within_seconds = 48 * 3600;
  std::vector<settings::NamePrefix> ignore;

  Time window_start() const { return now - std::chrono::hours(lookback_hours); }
};

Report audit(const Metadata& metadata, const AuditOptions& options);

// The report of an audit that got no data at all.
Report failed_audit(const std::string& cause, const AuditOptions& options);

// The number of parts in the longest of `prefixes` that `name` starts with, ignoring case; 0 if none matches.
std::size_t closest_match(const std::vector<settings::NamePrefix>& prefixes, const Name& name);

}  // namespace dtplan::account

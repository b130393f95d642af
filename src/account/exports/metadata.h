#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "account/exports/columns.h"
#include "base/name.h"
#include "calendar/time.h"

namespace dtplan::account {

using calendar::Time;

inline constexpr std::size_t most_listed = 50;

// One query result, from a file or from the account.
struct Export {
  Kind kind = Kind::task_history;
  std::string origin;
  Layout layout;
  std::size_t rows = 0;
  std::string fault;  // why it was not read at all
  bool cut_off = false;
  bool pulled = false;        // by dtplan's own queries, so it is complete and not delayed
  Time taken_at;              // the snapshot's time, or else --now or the file's time
  std::optional<Time> since;  // where a pulled history starts

  bool may_run_late() const { return !pulled && layout.may_be_view(); }
};

enum class RunState : std::uint8_t { executing, succeeded, skipped, cancelled, failed, auto_suspended };

// Kept small, since a history may have millions of runs.
struct TaskRun {
  Time scheduled;
  Time completed;           // `scheduled` when not known
  std::uint64_t query = 0;  // hashes of the ids; 0 for none
  std::uint64_t group = 0;
  std::uint16_t attempt = 1;
  RunState state = RunState::succeeded;
  bool by_schedule = true;

  bool failed() const { return state == RunState::failed || state == RunState::auto_suspended; }
};

struct Failure {
  Name task;
  TaskRun run;
  std::string error_code;
  std::string error_message;
  std::string query_id;
};

struct NewestFirst {
  bool operator()(const Failure& a, const Failure& b) const;
};

struct TaskHistory {
  std::vector<TaskRun> runs;  // oldest first, each once
  std::optional<Failure> latest_failure;
  bool timing_is_unread = false;  // a run's end time or trigger could not be read
};

struct Task {
  bool started = false;
  std::string schedule;
  std::vector<Name> predecessors;
  std::optional<Name> finalizer;       // set on a root task: its finalizer
  std::optional<Name> finalized_root;  // set on a finalizer: its root task
  std::optional<Name> graph;           // the task graph object that runs it, in place of a root
  std::string condition;
  std::string definition;
  std::string suspended_reason;  // of the last suspension, even if the task has been resumed since
  std::optional<Time> created_on;
  std::optional<Time> committed_on;
  std::optional<Time> suspended_on;
  bool has_relations = false;  // without TASK_RELATIONS, a finalizer looks like a root
  bool links_are_unread = false;
  bool dates_are_unread = false;
};

struct Stream {
  std::string table_name;
  std::string source_type;
  std::string mode;
  bool mode_is_unread = false;
  std::string invalid_reason;  // empty when it is fine
  bool stale = false;
  std::optional<Time> stale_after;
};

enum class RefreshState : std::uint8_t { succeeded, skipped, cancelled, failed, upstream_failed };

struct Refresh {
  Time data_timestamp;
  Time end;                      // `data_timestamp` when not known
  float wait_seconds = -1;       // from the data timestamp to the start; these three are negative when not known
  float compile_seconds = -1;    // from STATISTICS
  float warehouse_seconds = -1;  // its execution time, or else from the start to the end
  float target_lag_seconds = 0;  // as it was then; 0 when not known
  RefreshState state = RefreshState::succeeded;
  bool scheduled = true;
  bool has_data = true;
  bool rebuilds = false;  // REINITIALIZE
  bool late = false;      // ended after its COMPLETION_TARGET
};

struct RefreshError {
  Time data_timestamp;
  std::string code;
  std::string message;
};

// What every export says about one dynamic table.
struct DynamicTable {
  bool shown = false;   // by SHOW DYNAMIC TABLES
  bool exists = false;  // seen in SHOW or another export of current state, not only in a history
  std::string text;
  std::string target_lag;
  std::optional<double> lag_seconds;  // null for DOWNSTREAM, and with no scheduler
  bool unscheduled = false;           // SCHEDULER = DISABLE
  std::string refresh_mode;
  std::string refresh_mode_reason;
  std::string warehouse;
  std::optional<double> rows;
  std::optional<double> bytes;

  std::set<Kind> suspended_in;  // the kinds of export whose last row for it says so
  std::string suspended_reason;
  std::string suspended_message;
  std::optional<Time> data_timestamp;
  Time seen_at;  // when it had that data timestamp
  std::optional<double> share_within_lag;
  std::optional<RefreshState> last_state;
  std::optional<RefreshError> last_error;

  std::optional<std::vector<Name>> inputs;
  std::vector<Refresh> refreshes;  // the finished ones, oldest first, each once
};

struct Warehouse {
  std::map<std::string, std::string> settings;  // by their keys in dtplan.toml
  std::string fault;                            // why a setting could not be read
  std::map<Time, double> credits_by_hour;
};

struct Table {
  std::optional<double> rows;
  std::optional<double> bytes;
  struct Change {
    double rows = 0;
    bool only_adds = true;
  };
  std::map<Time, Change> changes_by_hour;
};

// An account as its metadata shows it.
struct Metadata {
  std::vector<Export> exports;
  std::vector<std::string> errors;  // what could not be read: "FILE:LINE: cause"
  std::vector<std::string> warnings;
  std::map<Kind, std::size_t> broken_rows;

  std::map<Name, Task> tasks;
  std::map<Name, TaskHistory> task_history;
  std::map<Name, Time> queued_runs;                // for each task, the latest run that was due and had not started
  std::set<Failure, NewestFirst> newest_failures;  // at most most_listed
  std::map<Name, Stream> streams;
  std::map<Name, DynamicTable> dynamic_tables;
  std::map<std::string, Warehouse> warehouses;
  std::map<Name, Table> tables;

  std::vector<const Export*> exports_of(Kind kind) const;  // those that were read

  // Why a job that needs these columns cannot use the export: it is missing, is empty or lacks a column.
  std::optional<std::string> obstacle(Kind kind, std::initializer_list<std::string_view> columns = {}) const;
};

}  // namespace dtplan::account

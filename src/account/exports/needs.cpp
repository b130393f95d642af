#include "account/exports/needs.h"

#include <algorithm>
#include <vector>

namespace dtplan::account {
namespace {

struct ExportUse {
  Job job;
  Kind kind;
  std::vector<std::string_view> spare_columns;
};

const std::vector<ExportUse>& export_uses() {
  static const std::vector<ExportUse> all = {
      // A task's optional cells can only explain a missed run, and that check itself reports when one is unreadable.
      {Job::health, Kind::task_history, {"COMPLETED_TIME", "ATTEMPT_NUMBER", "SCHEDULED_FROM"}},
      {Job::health,
       Kind::tasks,
       {"CREATED_ON", "LAST_COMMITTED_ON", "LAST_SUSPENDED_ON", "PREDECESSORS", "TASK_RELATIONS"}},
      {Job::health, Kind::streams, {"MODE"}},
      {Job::health, Kind::dynamic_tables, {"ROWS", "BYTES", "SCHEDULER"}},
      {Job::health, Kind::table_states, {}},
      {Job::health, Kind::table_graph, {"INPUTS"}},
      {Job::health, Kind::refresh_history, {"REFRESH_ACTION", "REFRESH_TRIGGER"}},

      {Job::verify, Kind::dynamic_tables, {"ROWS", "BYTES", "DATA_TIMESTAMP", "SCHEDULING_STATE"}},
      {Job::verify, Kind::refresh_history, {"COMPLETION_TARGET", "REFRESH_ACTION"}},
      {Job::verify, Kind::metering, {}},

      {Job::calibrate, Kind::dynamic_tables, {"TARGET_LAG", "SCHEDULER", "DATA_TIMESTAMP", "SCHEDULING_STATE"}},
      {Job::calibrate, Kind::refresh_history, {"COMPLETION_TARGET"}},
      // Only the repository's own warehouses matter, and calibration itself fails if one of those is unreadable.
      {Job::calibrate,
       Kind::warehouses,
       {"SIZE", "TYPE", "GENERATION", "RESOURCE_CONSTRAINT", "AUTO_SUSPEND", "MIN_CLUSTER_COUNT", "MAX_CLUSTER_COUNT",
        "SCALING_POLICY"}},
      {Job::calibrate, Kind::metering, {}},
      {Job::calibrate, Kind::tables, {}},
      {Job::calibrate, Kind::table_changes, {}},
  };
  return all;
}

}  // namespace

bool is_needed(Job job, Kind kind, std::string_view column) {
  return kind == Kind::snapshot_note || std::ranges::any_of(export_uses(), [&](const ExportUse& use) {
           return use.job == job && use.kind == kind && !std::ranges::contains(use.spare_columns, column);
         });
}

}  // namespace dtplan::account

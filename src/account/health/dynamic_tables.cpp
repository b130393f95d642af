#include <algorithm>

#include "account/health/checks.h"
#include "account/sql_text.h"
#include "base/duration.h"
#include "base/text.h"
#include "cost/range.h"
#include "cost/rounding.h"

namespace dtplan::account {
namespace {

using namespace std::chrono_literals;

constexpr auto refresh_history_latency = 3h;
constexpr double lag_allowance_seconds = 60;  // for the time between a query and the saving of its result
constexpr double tolerated_late_share = 0.1;

// What the refresh history says about the window.
struct Recent {
  std::size_t succeeded = 0;
  std::size_t late = 0;
  std::size_t failed = 0;
  const Refresh* last_success = nullptr;  // these two may be from before the window
  const Refresh* last_outcome = nullptr;
};

Recent recent_refreshes(const DynamicTable& table, Time window_start) {
  Recent recent;
  for (const Refresh& refresh : table.refreshes) {
    if (refresh.state == RefreshState::skipped || refresh.state == RefreshState::cancelled) continue;
    recent.last_outcome = &refresh;
    if (refresh.state == RefreshState::succeeded) recent.last_success = &refresh;
    if (refresh.data_timestamp < window_start) continue;
    if (refresh.state == RefreshState::succeeded) ++recent.succeeded;
    if (refresh.state == RefreshState::succeeded && refresh.late) ++recent.late;
    if (refresh.state == RefreshState::failed) ++recent.failed;
  }
  return recent;
}

class TableCheck {
 public:
  TableCheck(const Audit& audit, const Name& name, const DynamicTable& table, Time history_end)
      : audit_(audit), table_(table), recent_(recent_refreshes(table, audit.options.window_start())) {
    found_.name = name;
    found_.target_lag_seconds = table.lag_seconds;
    if (!table.exists && table.refreshes.back().target_lag_seconds > 0) {
      found_.target_lag_seconds = table.refreshes.back().target_lag_seconds;
    }
    found_.data_timestamp = table.data_timestamp;
    if (recent_.last_success != nullptr) {
      found_.data_timestamp = std::max(found_.data_timestamp, std::optional(recent_.last_success->data_timestamp));
    }
    if (!found_.data_timestamp) return;
    const Time seen_at = table.data_timestamp ? table.seen_at : history_end;
    found_.lag_seconds = std::max(0.0, calendar::seconds_between(*found_.data_timestamp, seen_at));
  }

  bool lag_is_unknown() const { return found_.target_lag_seconds && !found_.lag_seconds && found_.problem.empty(); }

  void run() {
    const RefreshState state = last_state();
    if (!table_.suspended_in.empty()) return report_suspended(state != RefreshState::succeeded);
    if (state == RefreshState::failed || state == RefreshState::upstream_failed) return report_failing(state);
    const auto& target = found_.target_lag_seconds;
    if (target && found_.lag_seconds > *target + lag_allowance_seconds) {
      return report_slow("behind", fmt("is {} behind", cost::rounded_time(*found_.lag_seconds)));
    }
    if (target && late_share() > tolerated_late_share) {
      return report_slow("often_late", fmt("was late {:.0f}% of the time", late_share() * 100));
    }
    if (recent_.failed == 0) return;
    audit_.report.mended.push_back(
        fmt("{} failed to refresh {}, and has refreshed since", found_.name.text(), counted(recent_.failed, "time")));
  }

 private:
  RefreshState last_state() const {
    // A refresh that was cancelled or skipped does not say whether the table works.
    if (table_.last_state && table_.last_state != RefreshState::cancelled && table_.last_state != RefreshState::skipped)
      return *table_.last_state;
    const Refresh* last = recent_.last_outcome;
    return last == nullptr || table_.data_timestamp > last->data_timestamp ? RefreshState::succeeded : last->state;
  }

  double late_share() const {
    if (recent_.succeeded == 0) return 1 - table_.share_within_lag.value_or(1);
    // A single late refresh, as after a resume, does not count as being often late.
    return recent_.late < 2 ? 0 : static_cast<double>(recent_.late) / static_cast<double>(recent_.succeeded);
  }

  void take_last_error() {
    if (!table_.last_error) return;
    found_.error_code = table_.last_error->code;
    found_.error_message = table_.last_error->message;
  }

  void report_suspended(bool after_failure) {
    found_.error_code = table_.suspended_reason;
    found_.error_message = table_.suspended_message;
    if (after_failure) take_last_error();
    const std::string& reason = table_.suspended_reason;
    report("suspended", reason.empty() ? "is suspended" : fmt("is suspended ({})", reason), "RESUME",
           reason.starts_with("UPSTREAM_") ? "Resume the suspended upstream table first."
           : after_failure || reason.contains("ERRORS")
               ? "Fix the cause first: five failures in a row suspend it again."
               : "It may have been suspended on purpose. If its sources' change history has expired since then, it "
                 "must be recreated.");
  }

  void report_failing(RefreshState state) {
    take_last_error();
    if (state == RefreshState::upstream_failed) {
      return report("upstream_failed", "is blocked by an upstream failure", "REFRESH", "Fix the upstream table first.");
    }
    report("failing", "fails to refresh", "REFRESH",
           "Fix the cause first. This command also refreshes the upstream tables, on their warehouses.");
  }

  void report_slow(std::string_view problem, const std::string& what) {
    report(
        problem, fmt("{}, against a target lag of {}", what, format_duration(*found_.target_lag_seconds)), "REFRESH",
        "This command catches up only once. If refreshes are too slow, use a larger warehouse or a longer target lag.");
  }

  void report(std::string_view problem, const std::string& what, std::string_view action, std::string caveat) {
    found_.problem = problem;
    found_.advice = audit_.lineage.impact_of(found_.name);
    found_.advice.command = fmt("ALTER DYNAMIC TABLE {} {};", sql_name(found_.name), action);
    found_.advice.caveat = std::move(caveat);
    audit_.report.lagging_tables.push_back(found_);
    audit_.report.incidents.push_back({.check = Check::dynamic_tables,
                                       .name = found_.name,
                                       .summary = fmt("{} {}", found_.name.text(), what),
                                       .error = error_text(found_.error_code, found_.error_message),
                                       .advice = found_.advice});
  }

  const Audit& audit_;
  const DynamicTable& table_;
  Recent recent_;
  LaggingTable found_;
};

std::optional<std::string> why_refreshes_unchecked(const Audit& audit) {
  const Metadata& metadata = audit.metadata;
  const auto not_shown = metadata.obstacle(Kind::dynamic_tables, {"SCHEDULING_STATE"});
  if (!not_shown || !metadata.obstacle(Kind::table_states)) return std::nullopt;
  const bool has_history = std::ranges::any_of(metadata.dynamic_tables, [&](const auto& entry) {
    return !entry.second.refreshes.empty() &&
           entry.second.refreshes.back().data_timestamp >= audit.options.window_start();
  });
  return has_history ? std::nullopt : not_shown;
}

void note_blind_spots(const Audit& audit, std::size_t unknown_lags) {
  const Metadata& metadata = audit.metadata;
  const auto note = [&](const std::string& reason) {
    audit.report.not_checked.push_back({Check::dynamic_tables, reason, true});
  };
  const bool has_states = !metadata.obstacle(Kind::table_states);
  if (const auto reason = metadata.obstacle(Kind::refresh_history); reason && !has_states) {
    note("failed refreshes, because " + *reason);
  }
  if (const auto reason = metadata.obstacle(Kind::dynamic_tables, {"SCHEDULING_STATE"}); reason && !has_states) {
    note("suspensions, because " + *reason);
  }
  if (unknown_lags > 0) note(fmt("the lag of {} with no DATA_TIMESTAMP", counted(unknown_lags, "table")));
}

}  // namespace

void check_dynamic_tables(const Audit& audit) {
  const Metadata& metadata = audit.metadata;
  if (!audit.begin(Check::dynamic_tables, why_refreshes_unchecked(audit),
                   {Kind::dynamic_tables, Kind::table_states, Kind::refresh_history})) {
    return;
  }
  Time history_end;
  for (const Export* result : metadata.exports_of(Kind::refresh_history)) {
    history_end = std::max(history_end, result->taken_at - (result->may_run_late() ? refresh_history_latency : 0h));
  }
  const bool all_are_listed = !metadata.obstacle(Kind::dynamic_tables) &&
                              std::ranges::none_of(metadata.exports_of(Kind::dynamic_tables), &Export::cut_off);
  std::size_t unknown_lags = 0;
  for (const auto& [name, table] : metadata.dynamic_tables) {
    // A table that appears only in the history may have been dropped.
    const bool recent =
        !table.refreshes.empty() && table.refreshes.back().data_timestamp >= audit.options.window_start();
    if (audit.ignores(name) || (!table.exists && (all_are_listed || !recent))) continue;
    TableCheck check(audit, name, table, history_end);
    check.run();
    if (check.lag_is_unknown()) ++unknown_lags;
  }
  note_blind_spots(audit, unknown_lags);
}

}  // namespace dtplan::account

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "base/name.h"
#include "settings/health.h"
#include "settings/units.h"

namespace dtplan::settings {

// A value with the place that gave it ("dtplan.toml:12"), for errors that show only once the project is known.
template <typename T>
struct Placed {
  T value;
  std::string place;
};

struct Project {
  std::vector<std::string> exclude;  // globs, relative to the settings file's folder
  Placed<std::string> columns;       // an export of COLUMNS, or a folder of them; also relative to that folder
  std::string database;              // the default for names without a database, as the user typed it
  std::string schema;
  std::string target;                        // the DCM or dbt target
  std::optional<double> runs_every_seconds;  // how often dbt runs or the scripts are deployed
  bool full_refresh = false;                 // dbt is always run with --full-refresh
  bool out_of_order = false;                 // out-of-order is enabled outside the tool's settings file
};

struct Account {
  std::optional<std::string> edition;  // "standard", "enterprise", "business_critical" or "vps"
  std::optional<std::string> cloud;    // "aws", "azure" or "gcp"
  std::optional<double> credit_price;
  std::optional<double> storage_price;  // for a TB-month

  // Standard Edition keeps at most a day of history, whatever the SQL asks for.
  int retention_days(int asked) const { return edition == "standard" && asked > 1 ? 1 : asked; }
};

struct Model {
  std::optional<double> suspend_poll_seconds;
  std::optional<double> dispatch_seconds;
  std::optional<double> compile_seconds;
  std::optional<double> startup_seconds;
  std::optional<double> scale_in_seconds;
  std::optional<double> rows_read_per_second;  // these three on a first-generation X-Small
  std::optional<double> rows_written_per_second;
  std::optional<double> rows_matched_per_second;
  std::optional<double> cloud_credits_per_tick;
};

struct Warehouse {
  Placed<Name> name;
  // Settings that are also options of CREATE WAREHOUSE, named and spelt as in SQL: WAREHOUSE_SIZE is "XSMALL".
  std::map<std::string, Placed<std::string>> options;
  std::optional<bool> always_on;  // other work keeps it awake
  std::optional<double> credits_per_hour;
  bool calibrated = false;
};

// What gave a figure for a source or a table.
enum class Origin { settings, catalog, seed, freshness, pipe, tasks, runs };

struct Source {
  Placed<Name> name;
  std::optional<double> rows;
  std::optional<double> bytes;
  std::optional<double> loads_every_seconds;  // 0 for "continuous", infinity for "never"
  std::optional<double> rows_changed_per_day;
  std::optional<bool> append_only;
  std::optional<double> loads_at_least_every_seconds;  // an upper bound, when history cannot give the interval
  bool calibrated = false;
  Origin size_from = Origin::settings;  // these three are set by cost::match_settings, not by keys
  Origin loads_from = Origin::settings;
  Origin append_only_from = Origin::settings;
};

// What the cost model estimated for a table when it was measured. After a change, such as a new lag, the measurements
// are scaled by how far the new estimates are from these.
struct Anchor {
  double interval_seconds = 0;
  double spacing_seconds = 0;  // between refreshes with data
  double modelled_seconds = 0;
};

struct Table {
  Placed<Name> name;
  std::string project;  // from "PROJECT:NAME"
  std::optional<double> refresh_seconds;
  std::optional<Anchor> anchor;  // set by analysis::anchored_settings, not by a key
  std::optional<double> rows;
  std::optional<double> bytes;
  std::optional<double> refreshed_every_seconds;
  std::optional<double> needed_lag_seconds;
  std::optional<double> ai_credits_per_call;
  std::optional<double> ai_tokens_per_call;
  std::optional<double> ai_credits_per_million_tokens;
  std::optional<double> refresh_seconds_error;  // relative
  std::optional<double> share_with_data;        // the share of refreshes that find new data; overrides the estimate
  std::optional<double> share_with_data_error;  // absolute
  bool calibrated = false;                      // written by calibrate, so the name need not exist in the project
  Origin size_from = Origin::settings;
};

struct Task {
  Placed<Name> name;
  std::optional<double> run_seconds;  // measured
};

struct Budget {
  std::optional<Placed<double>> credits_per_month;
  std::optional<Placed<double>> increase_credits_per_month;
};

// What dtplan.toml says. Everything is optional.
struct Settings {
  std::filesystem::path file;         // empty when there is none
  std::filesystem::path calibration;  // the file of measurements that was applied, if any
  Project project;
  std::map<std::string, std::string> variables;
  std::map<std::string, Placed<std::optional<Severity>>> rules;  // null turns a rule off
  std::map<std::string, Placed<std::string>> functions;          // upper-case name to class
  Account account;
  Model model;
  std::vector<Warehouse> warehouses;  // in these four lists, the more specific name wins, then the later entry
  std::vector<Source> sources;
  std::vector<Table> tables;
  std::vector<Task> tasks;
  Budget budget;
  Health health;

  // Ignore a name that matches nothing instead of failing. Used for the other side of a comparison.
  bool allow_unmatched = false;
};

// The nearest dtplan.toml in `folder` or above it.
std::optional<std::filesystem::path> find_settings(const std::filesystem::path& folder);

// Throws Error with the file, the line and what is accepted.
Settings load_settings(const std::filesystem::path& file);

// The same for a file's bytes, with `shown` as its name in messages.
Settings parse_settings(std::string bytes, const std::string& shown);

}  // namespace dtplan::settings

#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "account/observed.h"
#include "analysis/analysis.h"

namespace dtplan::account {

// A mean over the first three quarters of a history, tested on the last quarter.
struct Estimate {
  double value = 0;
  double error = 0;  // absolute: two standard errors, or the miss on the last quarter if that is larger
  std::optional<double> held_out;
  std::size_t samples = 0;
  std::size_t held_out_samples = 0;
};

struct TableFit {
  std::optional<Estimate> refresh_seconds;
  std::optional<Estimate> share_with_data;
  std::optional<double> interval_seconds;
  std::optional<double> rows;
  std::optional<double> bytes;
};

struct SourceFit {
  std::optional<double> rows;
  std::optional<double> bytes;
  std::optional<double> rows_changed_per_day;
  std::optional<bool> append_only;
  std::optional<double> loads_every_seconds;
  std::optional<double> loads_at_least_every_seconds;  // used instead when the hourly history is too coarse
};

struct WarehouseFit {
  std::map<std::string, std::string> settings;  // by their keys in dtplan.toml
  std::optional<double> idle_seconds;           // how long it is billed after a refresh
  std::optional<double> predicted_credits;      // this and the next are for the last quarter of the history
  std::optional<double> metered_credits;
};

// Objects are named as in the repository.
struct Calibration {
  std::optional<Period> fitted;
  std::optional<Period> held_out;
  std::map<Name, TableFit> tables;
  std::map<Name, SourceFit> sources;
  std::map<std::string, WarehouseFit> warehouses;
  std::map<std::string, double> model;
  std::vector<std::string> not_fitted;

  // Errors on the last quarter of the history. For refresh times, the absolute error relative to the observed value;
  // for the share of ticks with data, the mean absolute error.
  std::optional<double> refresh_seconds_error;
  std::optional<double> share_with_data_error;
  std::optional<double> credits_error;

  cost::Range credits_before;  // credits a month with no calibration; the next is with this one
  cost::Range credits_after;

  std::filesystem::path file;
  std::string text;
};

// Ignores any earlier calibration. Throws Error when nothing at all can be fitted.
Calibration calibrate(const analysis::Analysis& analysis, const Metadata& metadata);

// The file that settings::apply_calibration reads. It holds numbers, and names that the repository already has.
std::string calibration_text(const Calibration& calibration);

}  // namespace dtplan::account

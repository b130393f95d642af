#pragma once

#include <optional>
#include <string>
#include <vector>

#include "account/exports/metadata.h"
#include "analysis/analysis.h"

namespace dtplan::account {

enum class Agreement { right, wrong, unknown };

struct TableComparison {
  Name name;                   // in the account
  std::size_t index = 0;       // of Pipeline::tables
  std::string predicted_mode;  // or REJECTED, or UNKNOWN
  std::string real_mode;
  std::string real_reason;  // Snowflake's reason for the mode
  Agreement mode = Agreement::unknown;

  std::optional<double> predicted_interval;
  std::optional<double> real_interval;
  std::optional<bool> interval_agrees;
  std::optional<double> predicted_peak_lag;
  std::optional<double> real_peak_lag;
};

// Credits are for a month.
struct CreditComparison {
  std::string warehouse;
  cost::Range predicted;
  double metered = 0;
  double metered_hours = 0;  // the hours of metering that `metered` is scaled up from
  bool in_range = false;
};

struct Drift {
  enum class Kind { missing, extra, different };

  Kind kind = Kind::different;
  Name name;
  Span span;  // in the repository
  std::vector<std::string> differences;
};

std::string_view to_string(Agreement agreement);
std::string_view to_string(Drift::Kind kind);

struct Verification {
  std::vector<TableComparison> tables;
  std::vector<CreditComparison> warehouses;
  std::vector<Drift> drift;
  std::vector<std::string> not_compared;

  std::size_t count(Agreement agreement) const;
  std::optional<double> share_right() const;  // of the modes that were predicted and are known
  bool passes() const { return drift.empty() && count(Agreement::wrong) == 0; }
};

// Throws Error when there is no SHOW DYNAMIC TABLES to compare with.
Verification verify(const analysis::Analysis& analysis, const Metadata& metadata);

}  // namespace dtplan::account

#pragma once

#include "analysis/analysis.h"

// The plan at other volumes of data.
namespace dtplan::analysis {

struct Break {
  std::size_t table = 0;
  double peak_lag = 0;
  std::string bottleneck;
};

struct GrowthStep {
  double factor = 1;
  cost::Totals totals;
  bool over_budget = false;
  std::size_t missed = 0;     // how many listed tables miss their own target lag
  std::vector<Break> breaks;  // the tables that first miss their target at this step
};

using Growth = std::vector<GrowthStep>;

// The plan at today's volume and at each multiple of it, smallest first.
Growth grow(const Analysis& analysis, std::vector<double> factors);

struct Outlook {
  std::size_t months = 12;
  double monthly_growth = 0;  // 0.1 for 10%
};

struct Forecast {
  struct Quarter {
    std::size_t months = 0;  // the last may have fewer than three
    cost::Range credits;
    cost::Range all_in_dollars;
  };

  Outlook outlook;
  Growth months;  // the first has today's volume
  std::vector<Quarter> quarters;
  cost::Range all_in_dollars;  // of all the months
  std::optional<std::size_t> first_over_budget;
};

Forecast forecast(const Analysis& analysis, Outlook outlook);

// These parse --growth ("2,5,10"), and --months ("12") with --monthly-growth ("10%"). An empty `months` or
// `monthly_growth` keeps the default. Both throw Error.
std::vector<double> parse_factors(std::string_view text);
Outlook parse_outlook(std::string_view months, std::string_view monthly_growth);

}  // namespace dtplan::analysis

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "account/exports/metadata.h"

// Figures from an account's history, which `verify` and `calibrate` share.
namespace dtplan::account {

struct Period {
  Time from;
  Time to;

  double seconds() const { return calendar::seconds_between(from, to); }
  bool contains(Time time) const { return from <= time && time < to; }
};

// Makes `period` cover these times too.
void extend(std::optional<Period>& period, Time from, Time to);

// A table's scheduled refreshes that succeeded, since its target lag last changed.
std::vector<Refresh> ticks_of(const DynamicTable& table);

std::optional<double> usual_interval(std::span<const Refresh> ticks);  // the median
std::optional<double> usual_peak_lag(std::span<const Refresh> ticks);  // the 95th percentile
std::optional<double> quantile(std::vector<double> values, double fraction);

// The hours that the metering covers. An hour in which a warehouse slept has no row.
std::optional<Period> metered_period(const Metadata& metadata);
double metered_credits(const Warehouse& warehouse, Period period);

}  // namespace dtplan::account

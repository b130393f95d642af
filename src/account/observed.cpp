#include "account/observed.h"

#include <algorithm>

namespace dtplan::account {

void extend(std::optional<Period>& period, Time from, Time to) {
  period = period ? Period{std::min(period->from, from), std::max(period->to, to)} : Period{from, to};
}

std::vector<Refresh> ticks_of(const DynamicTable& table) {
  std::vector<Refresh> ticks;
  for (const Refresh& refresh : table.refreshes) {
    if (!refresh.scheduled || refresh.state != RefreshState::succeeded) continue;
    if (!ticks.empty() && ticks.back().target_lag_seconds != refresh.target_lag_seconds) ticks.clear();
    ticks.push_back(refresh);
  }
  return ticks;
}

std::optional<double> quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return std::nullopt;
  const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

namespace {

// The seconds from each refresh's data timestamp to the `until` time of the next refresh.
std::vector<double> gaps(std::span<const Refresh> ticks, Time Refresh::* until) {
  std::vector<double> seconds;
  for (std::size_t i = 1; i < ticks.size(); ++i) {
    seconds.push_back(calendar::seconds_between(ticks[i - 1].data_timestamp, ticks[i].*until));
  }
  return seconds;
}

}  // namespace

std::optional<double> usual_interval(std::span<const Refresh> ticks) {
  return quantile(gaps(ticks, &Refresh::data_timestamp), 0.5);
}

std::optional<double> usual_peak_lag(std::span<const Refresh> ticks) {
  return quantile(gaps(ticks, &Refresh::end), 0.95);
}

std::optional<Period> metered_period(const Metadata& metadata) {
  std::optional<Period> period;
  for (const auto& [name, warehouse] : metadata.warehouses) {
    if (warehouse.credits_by_hour.empty()) continue;
    extend(period, warehouse.credits_by_hour.begin()->first,
           warehouse.credits_by_hour.rbegin()->first + std::chrono::hours(1));
  }
  return period;
}

double metered_credits(const Warehouse& warehouse, Period period) {
  double credits = 0;
  for (const auto& [hour, used] : warehouse.credits_by_hour) credits += period.contains(hour) ? used : 0;
  return credits;
}

}  // namespace dtplan::account

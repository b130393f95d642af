#include "account/calibrate/fit.h"

#include <algorithm>
#include <cmath>

#include "schedule/meter.h"

namespace dtplan::account {
namespace {

constexpr std::size_t fewest_samples = 3;
constexpr double longest_idle_seconds = 3600;

class Mean {
 public:
  void add(double value) {
    ++count_;
    sum_ += value;
    squares_ += value * value;
  }

  std::size_t count() const { return count_; }
  double value() const { return sum_ / static_cast<double>(count_); }

  double standard_error() const {
    const auto count = static_cast<double>(count_);
    return std::sqrt(std::max(0.0, squares_ - sum_ * sum_ / count) / (count - 1) / count);
  }

 private:
  std::size_t count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

struct Samples {
  Mean fitted;
  Mean held_out;

  std::optional<Estimate> estimate() const {
    if (fitted.count() < fewest_samples) return std::nullopt;
    Estimate result{.value = fitted.value(),
                    .error = 2 * fitted.standard_error(),
                    .samples = fitted.count(),
                    .held_out_samples = held_out.count()};
    if (held_out.count() == 0) return result;
    result.held_out = held_out.value();
    result.error = std::max(result.error, std::abs(result.value - held_out.value()));
    return result;
  }
};

double billed_in(std::span<const Period> work, Period period, double idle_seconds) {
  double billed = 0;
  for (std::size_t i = 0; i < work.size();) {
    Period awake{work[i].from, work[i].from};
    for (; i < work.size() && work[i].from <= awake.to; ++i) {
      awake.to = std::max(awake.to, calendar::add_seconds(work[i].to, idle_seconds));
    }
    awake.to = calendar::add_seconds(awake.from, schedule::billed_seconds(awake.seconds()));
    billed += std::max(0.0, Period{std::max(awake.from, period.from), std::min(awake.to, period.to)}.seconds());
  }
  return billed;
}

}  // namespace

TableFit fit_table(std::span<const Refresh> ticks, Time split) {
  Samples seconds;
  Samples share;
  for (const Refresh& tick : ticks) {
    const auto part = tick.data_timestamp < split ? &Samples::fitted : &Samples::held_out;
    (share.*part).add(tick.has_data ? 1 : 0);
    if (tick.has_data && !tick.rebuilds && tick.warehouse_seconds >= 0) (seconds.*part).add(tick.warehouse_seconds);
  }
  TableFit fit{.refresh_seconds = seconds.estimate(), .share_with_data = share.estimate()};
  if (fit.share_with_data) {
    // If all observed ticks were alike the variance is zero, but the next tick may still differ.
    const double unseen = 1 / static_cast<double>(share.fitted.count());
    fit.share_with_data->error = std::min(1.0, std::max(fit.share_with_data->error, unseen));
    fit.interval_seconds = usual_interval(ticks.first(share.fitted.count()));
  }
  return fit;
}

SourceFit fit_source(const Table& table, std::optional<Period> changes_cover) {
  SourceFit fit{.rows = table.rows, .bytes = table.bytes};
  if (!changes_cover) return fit;
  const double cover = changes_cover->seconds();
  std::vector<Time> hours;
  double rows = 0;
  double in_a_row = 0;
  for (const auto& [hour, change] : table.changes_by_hour) {
    if (change.rows <= 0) continue;
    if (!hours.empty() && hour - hours.back() <= std::chrono::hours(1)) ++in_a_row;
    hours.push_back(hour);
    rows += change.rows;
    fit.append_only = fit.append_only.value_or(true) && change.only_adds;
  }
  if (hours.empty()) {
    // With no load in the history, assume one just after it ends. Views (no row count) have no history to go by.
    if (table.rows && cover >= 2 * cost::day) fit.loads_every_seconds = std::round(cover / 3600) * 3600;
    return fit;
  }

  // The history starts and ends with a load, so n regular loads stand for n gaps and not n - 1.
  const auto loads = static_cast<double>(hours.size());
  const double usual_gap = loads > 1 ? calendar::seconds_between(hours.front(), hours.back()) / (loads - 1) : 0;
  const double span = std::max(cover, loads * usual_gap);
  fit.rows_changed_per_day = rows * cost::day / std::max(cost::day, span);
  if (span < cost::day) return fit;
  const double gap = std::round((cover < (loads + 1) * usual_gap ? usual_gap : cover / loads) / 60) * 60;
  // The history is hourly. Changes in consecutive hours may be one load an hour, or thousands.
  (in_a_row > loads / 2 ? fit.loads_at_least_every_seconds : fit.loads_every_seconds) = std::max(gap, 3600.0);
  return fit;
}

std::optional<double> fit_idle_seconds(std::vector<Period> work, Period period, double billed_seconds) {
  std::ranges::sort(work, {}, &Period::from);
  double low = 0;
  double high = longest_idle_seconds;
  if (billed_in(work, period, low) > billed_seconds || billed_in(work, period, high) < billed_seconds)
    return std::nullopt;
  while (high - low > 0.1) {
    const double middle = (low + high) / 2;
    (billed_in(work, period, middle) < billed_seconds ? low : high) = middle;
  }
  const bool is_telling = billed_in(work, period, high * 1.25) > billed_seconds * 1.03;
  return is_telling ? std::optional(high) : std::nullopt;
}

}  // namespace dtplan::account

#include "cli/plans.h"

#include "base/error.h"
#include "base/text.h"

namespace dtplan::cli {

std::vector<Option> planning_options(std::string_view default_growth) {
  return {{.names = "--set",
           .kind = Option::Kind::repeated,
           .help = "Show what a change would do: a table's lag, mode or warehouse, or any setting",
           .value_name = "KEY=VALUE"},
          {.names = "--growth",
           .kind = Option::Kind::repeated,
           .help = fmt("Show the cost, and the target lags that are missed, at these multiples of today's volume{}{}",
                       default_growth.empty() ? "" : "; by default ", default_growth),
           .value_name = "FACTORS"},
          {.names = "--months",
           .kind = Option::Kind::value,
           .help = "Forecast this many months; 12 if only --monthly-growth is given",
           .value_name = "N"},
          {.names = "--monthly-growth",
           .kind = Option::Kind::value,
           .help = "How fast the data grows in the forecast, such as 5%",
           .value_name = "PERCENT"}};
}

Plans::Plans(const Invocation& invocation, std::string_view default_growth) {
  const auto value_of = [&](const char* option) { return invocation.has(option) ? invocation.value(option) : ""; };
  std::vector<double> factors;
  if (invocation.has("--growth") || !default_growth.empty()) {
    factors = analysis::parse_factors(invocation.has("--growth") ? join(invocation.values("--growth"), ",")
                                                                 : std::string(default_growth));
  }
  const bool forecasts = invocation.has("--months") || invocation.has("--monthly-growth");
  const analysis::Outlook outlook = analysis::parse_outlook(value_of("--months"), value_of("--monthly-growth"));
  if (invocation.format == "csv" && forecasts && invocation.has("--sweep"))
    throw Error("CSV holds one table, so it takes either --sweep or a forecast");

  analysis_ = &analyze(invocation);
  if (invocation.has("--set")) {
    changed_.emplace(analysis::with_assignments(*analysis_, invocation.values("--set")));
    comparison_.emplace(analysis::compare(*analysis_, *changed_, invocation.values("--set")));
    analysis_ = &*changed_;
  }
  if (invocation.has("--sweep")) sweep_ = analysis::sweep(*analysis_, invocation.value("--sweep"));
  if (!factors.empty()) growth_ = analysis::grow(*analysis_, factors);
  if (forecasts) forecast_ = analysis::forecast(*analysis_, outlook);
  if (invocation.format != "csv") by_cadence_ = analysis::bills_by_cadence(*analysis_);
}

render::PlanAnswer Plans::answer() const {
  const auto pointer = [](const auto& part) { return part ? &*part : nullptr; };
  return {*analysis_, pointer(comparison_), pointer(growth_), pointer(forecast_), pointer(sweep_), by_cadence_};
}

}  // namespace dtplan::cli

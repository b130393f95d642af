#include "analysis/growth.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "analysis/compilation.h"
#include "analysis/what_if.h"
#include "base/error.h"
#include "base/text.h"
#include "cost/findings.h"

namespace dtplan::analysis {
namespace {

Growth growth_steps(const Analysis& analysis, std::span<const double> factors) {
  const Evaluation& today = analysis.evaluation;
  std::vector<Finding> known_already;
  cost::Inputs inputs = cost::match_settings(analysis.pipeline, anchored_settings(analysis), known_already);
  std::vector<bool> broken(analysis.pipeline.tables.size());
  Growth growth;
  for (const double factor : factors) {
    inputs.growth = factor;
    const cost::Plan plan = cost::make_figures({analysis.pipeline, today.graph, today.demands, inputs},
                                               analysis.compilation->request.input.jobs);
    GrowthStep& step = growth.emplace_back(factor, plan.totals, cost::exceeds(plan, analysis.settings.budget));
    for (const std::size_t table : analysis.listed) {
      if (plan.tables[table].meets_target != false || today.demands[table].lag_driver != table) continue;
      ++step.missed;
      if (broken[table]) continue;
      broken[table] = true;
      step.breaks.push_back({table, plan.expected.tables[table].peak_lag, plan.bottlenecks.at(table)});
    }
  }
  return growth;
}

}  // namespace

Growth grow(const Analysis& analysis, std::vector<double> factors) {
  factors.push_back(1);
  std::ranges::sort(factors);
  factors.erase(std::ranges::unique(factors).begin(), factors.end());
  return growth_steps(analysis, factors);
}

Forecast forecast(const Analysis& analysis, Outlook outlook) {
  std::vector<double> factors(outlook.months);
  for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = std::pow(1 + outlook.monthly_growth, i);
  Forecast result{outlook, growth_steps(analysis, factors)};
  for (std::size_t i = 0; i < result.months.size(); ++i) {
    const GrowthStep& month = result.months[i];
    Forecast::Quarter& quarter = i % 3 == 0 ? result.quarters.emplace_back() : result.quarters.back();
    ++quarter.months;
    quarter.credits += month.totals.credits;
    quarter.all_in_dollars += month.totals.all_in_dollars();
    result.all_in_dollars += month.totals.all_in_dollars();
    if (month.over_budget && !result.first_over_budget) result.first_over_budget = i;
  }
  return result;
}

std::vector<double> parse_factors(std::string_view text) {
  constexpr std::size_t most_factors = 50;
  std::vector<double> factors;
  for (std::string_view word : split(text, ',')) {
    word = trim(word);
    const auto factor = settings::parse_number(word.substr(0, word.find_last_not_of("xX") + 1));
    if (!factor || *factor <= 0 || *factor > 1e6 || factors.size() == most_factors) {
      throw Error(fmt("--growth cannot be `{}`; it takes up to {} factors above 0 and up to a million, such as 2,5,10",
                      text, most_factors));
    }
    factors.push_back(*factor);
  }
  return factors;
}

Outlook parse_outlook(std::string_view months, std::string_view monthly_growth) {
  constexpr double most_months = 120;
  constexpr double largest_factor = 1e6;
  Outlook outlook;
  if (!months.empty()) {
    const auto count = settings::parse_number(months);
    if (!count || *count < 1 || *count > most_months || *count != std::floor(*count))
      throw Error(fmt("--months cannot be `{}`; it takes a whole number from 1 to {}", months, most_months));
    outlook.months = static_cast<std::size_t>(*count);
  }
  if (monthly_growth.empty()) return outlook;
  const std::string_view text = trim(monthly_growth);
  const bool has_sign = text.ends_with('%');
  const std::string_view digits = text.substr(0, text.size() - (has_sign ? 1 : 0));
  const auto percent = settings::parse_number(digits.substr(digits.starts_with('+') ? 1 : 0));
  if (!percent || *percent <= -100)
    throw Error(fmt("--monthly-growth cannot be `{}`; it takes a percentage above -100%, such as 5%", text));
  if (!has_sign && *percent != std::floor(*percent))
    throw Error(fmt("--monthly-growth {} could be a percentage or a factor; write it with %, such as 5%", text));
  outlook.monthly_growth = *percent / 100;
  if (std::pow(1 + outlook.monthly_growth, outlook.months - 1) > largest_factor) {
    throw Error(fmt("--monthly-growth {} for {} exceeds the limit of a million times today's volume", text,
                    counted(outlook.months, "month")));
  }
  return outlook;
}

}  // namespace dtplan::analysis

#include "base/duration.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "render/plan/plan.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

Row step_row(Row row, const analysis::GrowthStep& step) {
  row.insert(row.end(), {{cost::rounded(step.totals.credits.expected), step.over_budget ? Tone::bad : Tone::plain},
                         {cost::rounded_bytes(step.totals.storage_bytes.expected)},
                         {cost::rounded_money(step.totals.all_in_dollars().expected)},
                         {money_range_text(step.totals.all_in_dollars()), Tone::faint},
                         {std::to_string(step.missed), step.missed > 0 ? Tone::bad : Tone::good}});
  return row;
}

Grid step_grid(std::vector<Column> columns) {
  columns.insert(columns.end(),
                 {{"Credits a month", true}, {"Storage", true}, {"All in", true}, {"Range"}, {"Targets missed", true}});
  return {std::move(columns)};
}

void list_breaks(const analysis::Analysis& analysis, const analysis::GrowthStep& step, const std::string& when,
                 bool verbose, std::vector<std::string>& list) {
  constexpr std::size_t most_listed = 10;
  const std::size_t shown = verbose ? step.breaks.size() : std::min(most_listed, step.breaks.size());
  for (const analysis::Break& broken : std::span(step.breaks).first(shown)) {
    list.push_back(fmt("{}, `{}` lags by {} against {}: {}", when, analysis.pipeline.tables[broken.table].name.text(),
                       cost::rounded_time(broken.peak_lag),
                       format_duration(*analysis.evaluation.demands[broken.table].lag), broken.bottleneck));
  }
  if (shown < step.breaks.size())
    list.push_back(fmt("{}, so do {} more, which --verbose lists", when, step.breaks.size() - shown));
}

}  // namespace

Grid growth_grid(const analysis::Growth& growth) {
  Grid grid = step_grid({{"Volume", true}});
  for (const analysis::GrowthStep& step : growth) grid.rows.push_back(step_row({{fmt("{:g}x", step.factor)}}, step));
  return grid;
}

std::vector<std::string> growth_breaks(const analysis::Analysis& analysis, const analysis::Growth& growth,
                                       bool verbose) {
  std::vector<std::string> list;
  for (const analysis::GrowthStep& step : growth)
    list_breaks(analysis, step, step.factor == 1 ? "Already" : fmt("At {:g}x", step.factor), verbose, list);
  return list;
}

void add_growth(Page& page, const analysis::Analysis& analysis, const analysis::Growth& growth) {
  page.heading("Growth");
  const auto [columns, rows] = growth_grid(growth);
  page.grid(columns, rows);
  for (const std::string& text : growth_breaks(analysis, growth, page.verbose())) page.bullet(text);
}

std::string forecast_title(const analysis::Forecast& forecast) {
  return fmt("Forecast, if the data grows by {:g}% a month", 100 * forecast.outlook.monthly_growth);
}

std::vector<Grid> forecast_grids(const analysis::Forecast& forecast) {
  Grid months = step_grid({{"Month"}, {"Volume", true}});
  for (const analysis::GrowthStep& month : forecast.months)
    months.rows.push_back(step_row({{std::to_string(months.rows.size() + 1)}, {fmt("{:.2f}x", month.factor)}}, month));
  Grid quarters{{{"Quarter"}, {"Credits", true}, {"All in", true}, {"Range"}}};
  for (const analysis::Forecast::Quarter& quarter : forecast.quarters) {
    const std::string length = quarter.months < 3 ? fmt(" ({})", counted(quarter.months, "month")) : "";
    quarters.rows.push_back({{fmt("{}{}", quarters.rows.size() + 1, length)},
                             {cost::rounded(quarter.credits.expected)},
                             {cost::rounded_money(quarter.all_in_dollars.expected)},
                             {money_range_text(quarter.all_in_dollars), Tone::faint}});
  }
  return {std::move(months), std::move(quarters)};
}

std::string forecast_total(const analysis::Forecast& forecast) {
  const std::string left_out = left_out_text(forecast.months.front().totals);
  return fmt("In all: about {}{}",
             money_text(forecast.all_in_dollars, "over " + counted(forecast.months.size(), "month")),
             left_out.empty() ? "" : ". It leaves out " + left_out);
}

std::vector<std::string> forecast_breaks(const analysis::Analysis& analysis, const analysis::Forecast& forecast,
                                         bool verbose) {
  std::vector<std::string> list;
  const auto when = [](std::size_t month) { return month == 0 ? "Already" : fmt("In month {}", month + 1); };
  if (const auto& budget = analysis.settings.budget.credits_per_month) {
    list.push_back(forecast.first_over_budget
                       ? fmt("{}, the compute exceeds the budget of {:.10g} credits", when(*forecast.first_over_budget),
                             budget->value)
                       : fmt("The budget of {:.10g} credits holds in every month", budget->value));
  }
  for (std::size_t i = 0; i < forecast.months.size(); ++i)
    list_breaks(analysis, forecast.months[i], when(i), verbose, list);
  return list;
}

void add_forecast(Page& page, const analysis::Analysis& analysis, const analysis::Forecast& forecast) {
  page.heading(forecast_title(forecast));
  for (const auto& [columns, rows] : forecast_grids(forecast)) page.grid(columns, rows);
  page.paragraph(forecast_total(forecast), Tone::strong);
  for (const std::string& text : forecast_breaks(analysis, forecast, page.verbose())) page.bullet(text);
}

}  // namespace dtplan::render

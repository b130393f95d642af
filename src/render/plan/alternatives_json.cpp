#include "render/json_parts.h"
#include "render/json_stream.h"
#include "render/plan/plan_json.h"

// The bill at other load intervals, at other volumes, and at each value of a swept setting.
namespace dtplan::render {
namespace {

void write_breaks(JsonStream& document, const analysis::Analysis& analysis, const analysis::GrowthStep& step) {
  document.add({{"missed_targets", step.missed}});
  document.add_array("breaks", step.breaks, [&](const analysis::Break& broken) {
    return object_of({{"name", analysis.pipeline.tables[broken.table].name.text()},
                      {"peak_lag_seconds", broken.peak_lag},
                      {"bottleneck", broken.bottleneck}});
  });
}

Json standing_json(const std::optional<analysis::Standing>& standing) {
  if (!standing) return {};
  return object_of({{"verdict", to_string(standing->verdict)},
                    {"refresh_mode", mode_json(standing->refresh_mode)},
                    {"effective_lag_seconds", standing->lag},
                    {"meets_target", standing->meets_target}});
}

Json swept_change_json(const analysis::Sweep::Change& change) {
  return object_of({{"project", change.project},
                    {"name", change.name.text()},
                    {"table", change.name.object},
                    {"before", standing_json(change.before)},
                    {"after", standing_json(change.after)}});
}

}  // namespace

void write_by_cadence(JsonStream& document, const PlanAnswer& answer) {
  document.add_array("by_cadence", answer.by_cadence, [&](const analysis::CadenceBill& bill) {
    const auto& [loads_every, totals] = bill;
    return object_of({{"loads_every", loads_every}, {"totals", totals_json(totals, answer.analysis.settings.budget)}});
  });
}

void write_growth(JsonStream& document, const analysis::Analysis& analysis, const analysis::Growth& growth) {
  document.open("growth", Json::array());
  for (const analysis::GrowthStep& step : growth) {
    document.open({}, Json::object());
    document.add({{"factor", step.factor},
                  {"credits_per_month", step.totals.credits},
                  {"storage_bytes", step.totals.storage_bytes.expected}});
    write_breaks(document, analysis, step);
    document.close();
  }
  document.close();
}

void write_forecast(JsonStream& document, const analysis::Analysis& analysis, const analysis::Forecast& forecast) {
  document.open("forecast", Json::array());
  for (std::size_t i = 0; i < forecast.months.size(); ++i) {
    const analysis::GrowthStep& month = forecast.months[i];
    document.open({}, Json::object());
    document.add({{"month", i + 1},
                  {"factor", month.factor},
                  {"totals", totals_json(month.totals, analysis.settings.budget)},
                  {"over_budget", month.over_budget},
                  {"breaks_budget", forecast.first_over_budget == i}});
    write_breaks(document, analysis, month);
    document.close();
  }
  document.close();
  std::size_t number = 0;
  document.add_array("forecast_quarters", forecast.quarters, [&](const analysis::Forecast::Quarter& quarter) {
    return object_of({{"quarter", ++number},
                      {"months", quarter.months},
                      {"credits", quarter.credits},
                      {"all_in_dollars", quarter.all_in_dollars}});
  });
}

void write_sweep(JsonStream& document, const analysis::Analysis& analysis, const analysis::Sweep& sweep) {
  document.open("sweep", Json::array());
  for (const analysis::Sweep::Row& row : sweep.rows) {
    document.open({}, Json::object());
    document.add({{"key", sweep.key},
                  {"value", row.value},
                  {"totals", totals_json(row.totals, analysis.settings.budget)},
                  {"missed_targets", row.missed}});
    document.add_array("changes", row.changes, swept_change_json);
    document.close();
  }
  document.close();
}

}  // namespace dtplan::render

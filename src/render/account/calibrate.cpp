#include "render/account/calibrate.h"

#include "cost/rounding.h"
#include "render/account/lists.h"
#include "render/json_parts.h"

namespace dtplan::render {
namespace {

using account::Calibration;
using account::Estimate;

std::string percent(double share) { return fmt("{:.0f}%", share * 100); }

std::string fitted_range_text(const cost::Range& range) {
  return fmt("{} ({} to {})", cost::rounded(range.expected), cost::rounded(range.low), cost::rounded(range.high));
}

std::string period_text(const account::Period& period) {
  return fmt("{} to {}", calendar::short_text(period.from), calendar::short_text(period.to));
}

void add_fitted_tables(Page& page, const Calibration& calibration) {
  if (calibration.tables.empty()) return;
  const std::vector<Column> columns = {{"TABLE"},           {"TICKS", true},    {"REFRESH", true}, {"HELD OUT", true},
                                       {"WITH DATA", true}, {"HELD OUT", true}, {"SIZE", true}};
  std::vector<Row> rows;
  for (const auto& [name, fit] : calibration.tables) {
    const auto& time = fit.refresh_seconds;
    const auto& share = fit.share_with_data;
    rows.push_back({{name.text()},
                    {share ? std::to_string(share->samples) : ""},
                    {time ? cost::rounded_time(time->value) : ""},
                    {time && time->held_out ? cost::rounded_time(*time->held_out) : ""},
                    {share ? percent(share->value) : ""},
                    {share && share->held_out ? percent(*share->held_out) : ""},
                    {fit.bytes ? cost::rounded_bytes(*fit.bytes) : ""}});
  }
  add_grid(page, columns, rows);
}

void add_fitted_sources(Page& page, const Calibration& calibration) {
  if (calibration.sources.empty()) return;
  const std::vector<Column> columns = {{"SOURCE"},  {"ROWS", true}, {"SIZE", true}, {"CHANGED A DAY", true},
                                       {"CHANGES"}, {"LOADS EVERY"}};
  std::vector<Row> rows;
  for (const auto& [name, fit] : calibration.sources) {
    const auto bound = fit.loads_at_least_every_seconds;
    const std::string unsure = bound ? cost::rounded_time(*bound) + " or less" : "";
    rows.push_back({{name.text()},
                    {fit.rows ? cost::rounded(*fit.rows) : ""},
                    {fit.bytes ? cost::rounded_bytes(*fit.bytes) : ""},
                    {fit.rows_changed_per_day ? cost::rounded(*fit.rows_changed_per_day) : ""},
                    {!fit.append_only   ? ""
                     : *fit.append_only ? "appends"
                                        : "updates"},
                    {fit.loads_every_seconds ? cost::rounded_time(*fit.loads_every_seconds) : unsure}});
  }
  add_grid(page, columns, rows);
}

void add_errors(Page& page, const Calibration& calibration) {
  if (!calibration.held_out) return;
  page.heading(fmt("Error on the last quarter of the history, which was not used for fitting ({})",
                   period_text(*calibration.held_out)));
  const auto add = [&](std::string_view what, std::optional<double> error, std::string_view unit) {
    page.bullet(error ? fmt("{}: {:.1f}{}", what, *error * 100, unit) : fmt("{}: nothing to test on", what));
  };
  add("refresh times", calibration.refresh_seconds_error, "%");
  add("shares of ticks with data", calibration.share_with_data_error, " points");
  add("credits", calibration.credits_error, "%");
  for (const auto& [name, fit] : calibration.warehouses) {
    if (!fit.metered_credits) continue;
    page.detail(fmt("{}: {:.2f} predicted, {:.2f} metered", name, *fit.predicted_credits, *fit.metered_credits));
  }
}

Json estimate_json(const std::optional<Estimate>& estimate) {
  if (!estimate) return nullptr;
  return {{"value", estimate->value},
          {"error", estimate->error},
          {"samples", estimate->samples},
          {"held_out", or_null(estimate->held_out)},
          {"held_out_samples", estimate->held_out_samples}};
}

Json period_json(const std::optional<account::Period>& period) {
  if (!period) return nullptr;
  return {{"from", calendar::iso_text(period->from)}, {"to", calendar::iso_text(period->to)}};
}

}  // namespace

std::string calibrate_text(const Calibration& calibration, bool written, const Style& style) {
  Page page(Page::Markup::terminal, style);
  page.paragraph(fmt("{} {}: {}, {} and {}", written ? "Wrote" : "Would write", calibration.file.generic_string(),
                     counted(calibration.tables.size(), "dynamic table"), counted(calibration.sources.size(), "source"),
                     counted(calibration.warehouses.size(), "warehouse")),
                 Tone::strong);
  page.paragraph(fmt("Credits a month: {} without it, and {} with it", fitted_range_text(calibration.credits_before),
                     fitted_range_text(calibration.credits_after)));
  add_fitted_tables(page, calibration);
  add_fitted_sources(page, calibration);
  add_errors(page, calibration);
  add_lines(page, "Not fitted", calibration.not_fitted);
  return page.text();
}

std::string calibrate_json(const Calibration& calibration, bool written) {
  Json tables = Json::array();
  for (const auto& [name, fit] : calibration.tables) {
    tables.push_back({{"name", name.text()},
                      {"table", name.object},
                      {"refresh_seconds", estimate_json(fit.refresh_seconds)},
                      {"share_with_data", estimate_json(fit.share_with_data)},
                      {"interval_seconds", or_null(fit.interval_seconds)},
                      {"rows", or_null(fit.rows)},
                      {"bytes", or_null(fit.bytes)}});
  }
  Json sources = Json::array();
  for (const auto& [name, fit] : calibration.sources) {
    sources.push_back({{"name", name.text()},
                       {"rows", or_null(fit.rows)},
                       {"bytes", or_null(fit.bytes)},
                       {"rows_changed_per_day", or_null(fit.rows_changed_per_day)},
                       {"append_only", or_null(fit.append_only)},
                       {"loads_every_seconds", or_null(fit.loads_every_seconds)},
                       {"loads_at_least_every_seconds", or_null(fit.loads_at_least_every_seconds)}});
  }
  Json warehouses = Json::array();
  for (const auto& [name, fit] : calibration.warehouses) {
    warehouses.push_back({{"name", name},
                          {"settings", fit.settings},
                          {"idle_seconds", or_null(fit.idle_seconds)},
                          {"held_out_predicted_credits", or_null(fit.predicted_credits)},
                          {"held_out_metered_credits", or_null(fit.metered_credits)}});
  }
  return to_text({{"schema_version", schema_version},
                  {"file", calibration.file.generic_string()},
                  {"written", written},
                  {"fitted", period_json(calibration.fitted)},
                  {"held_out", period_json(calibration.held_out)},
                  {"held_out_error",
                   {{"refresh_seconds", or_null(calibration.refresh_seconds_error)},
                    {"share_with_data", or_null(calibration.share_with_data_error)},
                    {"credits", or_null(calibration.credits_error)}}},
                  {"credits_per_month_before", range_json(calibration.credits_before)},
                  {"credits_per_month_after", range_json(calibration.credits_after)},
                  {"model", calibration.model},
                  {"dynamic_tables", std::move(tables)},
                  {"sources", std::move(sources)},
                  {"warehouses", std::move(warehouses)},
                  {"not_fitted", calibration.not_fitted}});
}

}  // namespace dtplan::render

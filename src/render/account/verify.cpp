#include "render/account/verify.h"

#include "cost/rounding.h"
#include "render/account/lists.h"
#include "render/findings_text.h"
#include "render/json_parts.h"

namespace dtplan::render {
namespace {

using account::Agreement;
using account::Drift;
using account::TableComparison;
using account::Verification;

std::string time_text(std::optional<double> seconds) { return seconds ? cost::rounded_time(*seconds) : ""; }

std::string agreement_line(const Verification& result) {
  const auto share = result.share_right();
  const std::size_t unknown = result.count(Agreement::unknown);
  std::string text = !share
                         ? "No mode could be compared"
                         : fmt("{} of {} right ({}%)", result.count(Agreement::right),
                               counted(result.tables.size() - unknown, "mode"), static_cast<int>(*share * 100 + 1e-9));
  if (share && unknown > 0) text += fmt(", {} unknown", unknown);
  const auto agreeing = std::ranges::count(result.tables, std::optional(true), &TableComparison::interval_agrees);
  const auto timed =
      agreeing + std::ranges::count(result.tables, std::optional(false), &TableComparison::interval_agrees);
  if (timed > 0) text += fmt("; {} of {} right", agreeing, counted(static_cast<std::size_t>(timed), "period"));
  return text + (result.drift.empty() ? "; no drift" : fmt("; drift in {}", counted(result.drift.size(), "table")));
}

void add_verified_tables(Page& page, const Verification& result) {
  const std::vector<Column> columns = {{"TABLE"},      {"PREDICTED"},      {"REAL"},      {"PERIOD", true},
                                       {"REAL", true}, {"PEAK LAG", true}, {"REAL", true}};
  std::vector<Row> rows;
  for (const Agreement agreement : {Agreement::wrong, Agreement::unknown, Agreement::right}) {
    for (const TableComparison& table : result.tables) {
      if (table.mode != agreement) continue;
      rows.push_back({{table.name.text()},
                      {table.predicted_mode},
                      {table.real_mode, agreement == Agreement::wrong ? Tone::bad : Tone::plain},
                      {time_text(table.predicted_interval)},
                      {time_text(table.real_interval), table.interval_agrees == false ? Tone::warning : Tone::plain},
                      {time_text(table.predicted_peak_lag)},
                      {time_text(table.real_peak_lag)}});
    }
  }
  add_grid(page, columns, rows);
}

void add_wrong_modes(Page& page, const analysis::Analysis& analysis, const Verification& result) {
  std::vector<TableComparison> wrong;
  std::ranges::copy_if(result.tables, std::back_inserter(wrong), [](auto& t) { return t.mode == Agreement::wrong; });
  add_list<TableComparison>(page, "Wrong modes", wrong, [&](const TableComparison& row) {
    const model::Table& table = analysis.pipeline.tables[row.index];
    page.bullet(fmt("{} is {}, not {} ({})", row.name.text(), row.real_mode.empty() ? "there" : row.real_mode,
                    row.predicted_mode, describe(table.span)));
    if (!row.real_reason.empty()) page.detail("Snowflake's reason: " + row.real_reason);
    if (!table.outcome.reasons.empty()) page.detail("dtplan's reason: " + table.outcome.reasons.front().message);
  });
}

void add_drift(Page& page, const Verification& result) {
  add_list<Drift>(page, "Drift", result.drift, [&](const Drift& drift) {
    const std::string_view what = drift.kind == Drift::Kind::missing
                                      ? "is not in the account, or the role may not see it"
                                  : drift.kind == Drift::Kind::extra ? "is in the account, and not in the repository"
                                                                     : "is defined differently";
    page.bullet(fmt("{} {}{}", drift.name.text(), what, drift.span ? fmt(" ({})", describe(drift.span)) : ""));
    for (const std::string& difference : drift.differences) page.detail(difference);
  });
}

void add_credits(Page& page, const Verification& result) {
  if (result.warehouses.empty()) return;
  page.heading(fmt("Credits a month, from {:.0f} hours of metering, which includes any other work",
                   result.warehouses.front().metered_hours));
  const std::vector<Column> columns = {{"WAREHOUSE"}, {"PREDICTED", true}, {"RANGE", true}, {"METERED", true}, {""}};
  std::vector<Row> rows;
  rows.reserve(result.warehouses.size());
  for (const account::CreditComparison& warehouse : result.warehouses) {
    rows.push_back({{warehouse.warehouse},
                    {cost::rounded(warehouse.predicted.expected)},
                    {fmt("{} to {}", cost::rounded(warehouse.predicted.low), cost::rounded(warehouse.predicted.high))},
                    {cost::rounded(warehouse.metered)},
                    {warehouse.in_range ? "" : "outside the range", Tone::warning}});
  }
  add_grid(page, columns, rows);
}

Json comparison_json(const analysis::Analysis& analysis, const TableComparison& row) {
  const model::Table& table = analysis.pipeline.tables[row.index];
  Json object = {{"name", row.name.text()},
                 {"table", row.name.object},
                 {"predicted_mode", row.predicted_mode},
                 {"actual_mode", text_or_null(row.real_mode)},
                 {"mode", to_string(row.mode)},
                 {"confidence", to_string(table.outcome.confidence)},
                 {"snowflake_reason", text_or_null(row.real_reason)},
                 {"predicted_interval_seconds", or_null(row.predicted_interval)},
                 {"actual_interval_seconds", or_null(row.real_interval)},
                 {"interval_agrees", or_null(row.interval_agrees)},
                 {"predicted_peak_lag_seconds", or_null(row.predicted_peak_lag)},
                 {"actual_peak_lag_seconds", or_null(row.real_peak_lag)}};
  add_place(object, table.span);
  return object;
}

}  // namespace

std::string verify_text(const analysis::Analysis& analysis, const Verification& result, const Style& style) {
  Page page(Page::Markup::terminal, style);
  page.paragraph(agreement_line(result), result.passes() ? Tone::good : Tone::bad);
  add_verified_tables(page, result);
  add_wrong_modes(page, analysis, result);
  add_drift(page, result);
  add_credits(page, result);
  add_lines(page, "Not compared", result.not_compared);
  page.verbatim(closing_text(analysis, style));
  return page.text();
}

std::string verify_json(const analysis::Analysis& analysis, const Verification& result) {
  Json tables = Json::array();
  for (const TableComparison& table : result.tables) tables.push_back(comparison_json(analysis, table));
  Json drift = Json::array();
  for (const Drift& entry : result.drift) {
    drift.push_back({{"name", entry.name.text()},
                     {"table", entry.name.object},
                     {"kind", to_string(entry.kind)},
                     {"differences", entry.differences}});
    add_place(drift.back(), entry.span);
  }
  Json warehouses = Json::array();
  for (const account::CreditComparison& warehouse : result.warehouses) {
    warehouses.push_back({{"name", warehouse.warehouse},
                          {"credits_per_month", range_json(warehouse.predicted)},
                          {"metered_credits_per_month", warehouse.metered},
                          {"metered_hours", warehouse.metered_hours},
                          {"in_range", warehouse.in_range}});
  }
  return to_text({{"schema_version", schema_version},
                  {"passes", result.passes()},
                  {"modes",
                   {{"right", result.count(Agreement::right)},
                    {"wrong", result.count(Agreement::wrong)},
                    {"unknown", result.count(Agreement::unknown)},
                    {"share_right", or_null(result.share_right())}}},
                  {"dynamic_tables", std::move(tables)},
                  {"drift", std::move(drift)},
                  {"warehouses", std::move(warehouses)},
                  {"not_compared", result.not_compared},
                  {"coverage", to_json(analysis.coverage)}});
}

}  // namespace dtplan::render

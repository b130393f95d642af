#pragma once

#include <span>
#include <string>

#include "analysis/analysis.h"
#include "analysis/cadences.h"
#include "analysis/growth.h"
#include "analysis/what_if.h"
#include "render/json_output.h"
#include "render/page.h"

namespace dtplan::render {

// What `plan` has to show. With --set, `analysis` is the changed one.
struct PlanAnswer {
  const analysis::Analysis& analysis;
  const analysis::Comparison* comparison = nullptr;
  const analysis::Growth* growth = nullptr;
  const analysis::Forecast* forecast = nullptr;
  const analysis::Sweep* sweep = nullptr;
  std::span<const analysis::CadenceBill> by_cadence;
};

std::string plan_page(const PlanAnswer& answer, Page::Markup markup, const Style& style);
void write_plan_json(const PlanAnswer& answer, const JsonOutput& output);
std::string plan_csv(const PlanAnswer& answer);

struct Grid {
  std::vector<Column> columns;
  std::vector<Row> rows;
};

Grid cadence_grid(std::span<const analysis::CadenceBill> bills);
Grid growth_grid(const analysis::Growth& growth);
std::vector<Grid> forecast_grids(const analysis::Forecast& forecast);  // by month, and by quarter

// Each cell is one figure, or "before -> after".
std::vector<Grid> change_grids(const analysis::Analysis& after, const analysis::Comparison& comparison,
                               const ShortNames& names);

// Sentences with no full stop. Unless `verbose`, a step names only its first few tables.
std::vector<std::string> growth_breaks(const analysis::Analysis& analysis, const analysis::Growth& growth,
                                       bool verbose);
std::vector<std::string> forecast_breaks(const analysis::Analysis& analysis, const analysis::Forecast& forecast,
                                         bool verbose);
std::string forecast_title(const analysis::Forecast& forecast);
std::string forecast_total(const analysis::Forecast& forecast);
std::vector<std::string> bill_parts(const cost::Totals& totals);

void add_bill(Page& page, const PlanAnswer& answer);
void add_comparison(Page& page, const analysis::Analysis& after, const analysis::Comparison& comparison);
void add_sweep(Page& page, const analysis::Analysis& analysis, const analysis::Sweep& sweep);
void add_growth(Page& page, const analysis::Analysis& analysis, const analysis::Growth& growth);
void add_forecast(Page& page, const analysis::Analysis& analysis, const analysis::Forecast& forecast);

// "3 tables and the AI calls of 1 table"; empty when the bill is whole.
std::string left_out_text(const cost::Totals& totals);

}  // namespace dtplan::render

#pragma once

#include "render/json.h"
#include "render/plan/plan.h"

namespace dtplan::render {

// The table's entry of dynamic_tables[].
Json table_json(const analysis::Analysis& analysis, std::size_t table);
Json totals_json(const cost::Totals& totals, const settings::Budget& budgets);

// Each adds fields to the plan's document.
void write_by_cadence(JsonStream& document, const PlanAnswer& answer);
void write_growth(JsonStream& document, const analysis::Analysis& analysis, const analysis::Growth& growth);
void write_forecast(JsonStream& document, const analysis::Analysis& analysis, const analysis::Forecast& forecast);
void write_sweep(JsonStream& document, const analysis::Analysis& analysis, const analysis::Sweep& sweep);

}  // namespace dtplan::render

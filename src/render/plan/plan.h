#pragma once

#include <span>
#include <string>

#include "analysis/analysis.h"
#include "analysis/what_if.h"
#include "render/json_writer.h"
#include "render/page.h"

namespace dtplan::render {

// What `plan` has to show. With --set, `analysis` is the changed one.
struct PlanAnswer {
  const analysis::Analysis& analysis;
  const analysis::Comparison* comparison = nullptr;
  const analysis::Growth* growth = nullptr;
};

std::string plan_page(const PlanAnswer& answer, Page::Markup markup, const Style& style);
std::string plan_json(const PlanAnswer& answer, JsonWriter json = {});
std::string plan_csv(const PlanAnswer& answer);

// The parts that other outputs show too.
void write_totals(JsonWriter& json, const analysis::Analysis& analysis);
void write_assumptions(JsonWriter& json, std::span<const cost::Assumption> assumptions);
void write_growth(JsonWriter& json, const analysis::Analysis& analysis, const analysis::Growth& growth);
void add_comparison(Page& page, const analysis::Analysis& after, const analysis::Comparison& comparison);
void add_growth(Page& page, const analysis::Analysis& analysis, const analysis::Growth& growth);

}  // namespace dtplan::render

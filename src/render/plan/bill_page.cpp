#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cost/rounding.h"
#include "render/plan/plan.h"
#include "render/plan/table_view.h"

namespace dtplan::render {

Grid cadence_grid(std::span<const analysis::CadenceBill> bills) {
  std::vector<Row> rows;
  for (const auto& [loads_every, totals] : bills) {
    rows.push_back({{std::string(loads_every)},
                    {cost::rounded_money(totals.all_in_dollars().expected)},
                    {money_range_text(totals.all_in_dollars()), Tone::faint},
                    {cost::rounded(totals.credits.expected)},
                    {range_text(totals.credits), Tone::faint}});
  }
  const auto differ = [](const Row& a, const Row& b) {
    return !std::ranges::equal(std::span(a).subspan(1), std::span(b).subspan(1), {}, &Cell::text, &Cell::text);
  };
  if (std::ranges::adjacent_find(rows, differ) == rows.end()) return {};  // all rows show the same bill
  return {{{"Loads every"}, {"All in, a month", true}, {"Range"}, {"Credits a month", true}, {"Range"}}, rows};
}

std::vector<std::string> bill_parts(const cost::Totals& totals) {
  std::vector<std::string> parts;
  const auto dollars = [&](const cost::Range& credits) {
    return cost::rounded_money(credits.expected * totals.credit_price);
  };
  parts.push_back(fmt("Compute: {} for {}", dollars(totals.credits), figure_text(totals.credits, "credits a month")));
  if (totals.serverless_credits.high > 0) {
    parts.push_back(fmt("Serverless tasks, included in that: {} for {}", dollars(totals.serverless_credits),
                        figure_text(totals.serverless_credits, "credits a month")));
  }
  const cost::Storage& storage = totals.storage;
  parts.push_back(fmt("Storage: {} for {} ({} active, {} Time Travel, {} fail-safe), from {}",
                      cost::rounded_money(totals.storage_dollars().expected), cost::rounded_bytes(storage.total()),
                      cost::rounded_bytes(storage.active), cost::rounded_bytes(storage.time_travel),
                      cost::rounded_bytes(storage.fail_safe), to_string(totals.storage_basis)));
  const double billed = totals.billed_cloud_services.expected;
  parts.push_back(fmt(
      "Cloud services: {} for {}, {}", dollars(totals.billed_cloud_services),
      figure_text(totals.cloud_services, "credits a month"),
      billed == 0 ? "within the free allowance" : fmt("of which {} exceed the free allowance", cost::rounded(billed))));
  if (totals.ai_calls.high == 0) return parts;
  const std::string calls = figure_text(totals.ai_calls, "calls a month");
  parts.push_back(totals.unpriced_ai > 0 && totals.ai_credits.high == 0
                      ? fmt("AI functions: {}, whose token credits are not in the total", calls)
                      : fmt("AI functions: {} for {}, on {}{}", dollars(totals.ai_credits),
                            figure_text(totals.ai_credits, "credits"), totals.unpriced_ai > 0 ? "some of " : "",
                            calls));
  return parts;
}

std::string left_out_text(const cost::Totals& totals) {
  std::vector<std::string> parts;
  if (totals.unpriced > 0) parts.push_back(counted(totals.unpriced, "table"));
  if (totals.unpriced_tasks > 0) parts.push_back(counted(totals.unpriced_tasks, "task"));
  if (totals.unpriced_ai > 0) parts.push_back("the AI calls of " + counted(totals.unpriced_ai, "table"));
  if (totals.tasks_with_ai > 0) parts.push_back("the AI calls of " + counted(totals.tasks_with_ai, "task"));
  if (parts.size() < 2) return join(parts, "");
  return fmt("{} and {}", join(std::span(parts).first(parts.size() - 1), ", "), parts.back());
}

void add_bill(Page& page, const PlanAnswer& answer) {
  const analysis::Analysis& analysis = answer.analysis;
  const cost::Totals& totals = analysis.evaluation.plan.totals;
  if (const auto [columns, rows] = cadence_grid(answer.by_cadence); !rows.empty()) {
    page.heading("The bill, by how often the sources load");
    page.grid(columns, rows);
    page.paragraph(
        "Find the row for how often your sources load; `dtplan init` shows where to set that. Sources with a known "
        "load schedule keep it in every row.",
        Tone::faint);
  }
  const bool is_part =
      std::ranges::count(analysis.pipeline.tables, false, &model::Table::superseded) > std::ssize(analysis.listed);
  const std::string left_out = left_out_text(totals);
  page.paragraph(fmt("{}: about {}, from {}{}", is_part ? "Total for the whole project" : "Total",
                     money_text(totals.all_in_dollars(), "a month all in"), to_string(totals.basis),
                     left_out.empty() ? "" : fmt(". It leaves out {}; see below", left_out)),
                 Tone::strong);
  for (const std::string& part : bill_parts(totals)) page.bullet(part);
  if (const auto& budget = analysis.settings.budget.credits_per_month) {
    page.bullet(fmt("Budget: {:.10g} credits, which the compute {}", budget->value,
                    analysis.evaluation.over_budget ? "exceeds" : "is within"));
  }
  page.bullet(fmt("First build, once and on top: {}", figure_text(totals.first_build_credits, "credits")));
  if (!analysis.settings.calibration.empty())
    page.bullet("Calibrated from " + analysis.settings.calibration.generic_string());
}

}  // namespace dtplan::render

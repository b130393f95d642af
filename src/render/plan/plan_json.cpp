#include "render/plan/plan_json.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "render/json_parts.h"
#include "render/json_stream.h"
#include "render/pipelines/pipelines.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

using analysis::Analysis;

std::vector<std::size_t> upstream_tables(const model::Table& table) {
  std::vector<std::size_t> upstream;
  for (const model::Input& input : table.inputs) {
    if (input.kind == model::Input::Kind::dynamic_table) upstream.push_back(input.index);
  }
  std::ranges::sort(upstream);
  upstream.erase(std::ranges::unique(upstream).begin(), upstream.end());
  return upstream;
}

Json warehouse_json(const Analysis& analysis, std::size_t index) {
  const WarehouseView view(analysis, index);
  const cost::Warehouse& warehouse = view.warehouse;
  const bool sized = !view.is_adaptive();
  Json keepers = table_names_json(analysis, view.plan.kept_awake_by);
  for (const std::string& task : view.keeping_tasks()) keepers.push_back(task);
  return object_of({{"name", warehouse.name},
                    {"size", null_unless(sized, to_string(warehouse.size()))},
                    {"generation", warehouse.generation()},
                    {"auto_suspend", null_unless(sized, warehouse.auto_suspend())},
                    {"type", !sized                   ? "ADAPTIVE"
                             : warehouse.generation() ? "STANDARD"
                                                      : "SNOWPARK-OPTIMIZED"},
                    {"assumed", warehouse.assumed},
                    {"always_on", warehouse.always_on},
                    {"credits_per_hour", view.result.rate},
                    {"peak_clusters", null_unless(sized, view.result.uptime.peak_clusters)},
                    {"awake_fraction", null_unless(sized, view.result.uptime.awake)},
                    {"busy_fraction", view.result.uptime.busy},
                    {"kept_awake_by", std::move(keepers)},
                    {"credits_per_month", view.plan.credits},
                    {"basis", null_unless(view.plan.credits.has_value(), to_string(view.plan.basis))}});
}

void write_comparison(JsonStream& document, const Analysis& after, const analysis::Comparison& comparison) {
  const cost::Totals& before = comparison.before.evaluation.plan.totals;
  const cost::Totals& now = after.evaluation.plan.totals;
  document.open("what_if", Json::object());
  document.add({{"set", comparison.assignments},
                {"credits_per_month_before", before.credits},
                {"credits_per_month_delta", difference(now.credits, before.credits)},
                {"storage_bytes_delta", difference(now.storage_bytes, before.storage_bytes)},
                {"all_in_dollars_per_month_before", before.all_in_dollars()}});
  document.add_array("changes", comparison.changed, [&](const auto& change) {
    const auto& [old_index, new_index] = change;
    return object_of({{"before", old_index ? table_json(comparison.before, *old_index) : Json()},
                      {"after", new_index ? table_json(after, *new_index) : Json()}});
  });
  document.close();
}

Json assumption_json(const cost::Assumption& assumption) {
  return object_of({{"message", assumption.text},
                    {"setting", text_or_null(assumption.setting)},
                    {"object", text_or_null(assumption.object)},
                    {"range_credits", assumption.range_credits}});
}

}  // namespace

Json totals_json(const cost::Totals& totals, const settings::Budget& budgets) {
  const auto& budget = budgets.credits_per_month;
  return object_of({{"credits_per_month", totals.credits},
                    {"basis", to_string(totals.basis)},
                    {"credit_price", totals.credit_price},
                    {"dollars_per_month", totals.credits * totals.credit_price},
                    {"all_in_dollars_per_month", totals.all_in_dollars()},
                    {"serverless_credits_per_month", totals.serverless_credits},
                    {"credits_per_month_without_halving", totals.credits_without_halving},
                    {"cloud_services_credits_per_month", totals.cloud_services},
                    {"billed_cloud_services_credits_per_month", totals.billed_cloud_services},
                    {"first_build_credits", totals.first_build_credits},
                    {"storage_bytes", to_json(totals.storage)},
                    {"storage_dollars_per_month", totals.storage_dollars()},
                    {"ai_calls_per_month", totals.ai_calls},
                    {"ai_credits_per_month", totals.ai_credits},
                    {"tables_with_unpriced_ai", totals.unpriced_ai},
                    {"unpriced_tasks", totals.unpriced_tasks},
                    {"tasks_with_unpriced_ai", totals.tasks_with_ai},
                    {"storage_basis", to_string(totals.storage_basis)},
                    {"unpriced_tables", totals.unpriced},
                    {"budget_credits_per_month", budget ? json_of(budget->value) : Json()}});
}

Json table_json(const Analysis& analysis, std::size_t table) {
  const TableView view(analysis, table);
  const model::Outcome& outcome = view.table.outcome;
  const cost::Timing& timing = view.timing;
  const auto& plan = view.plan;
  const bool priced = plan.credits.has_value();
  return object_of({
      // The definition.
      {"project", view.table.project},
      {"name", view.table.name.text()},
      {"table", view.table.name.object},
      {"file", text_or_null(view.file())},
      {"line", view.line()},
      {"state", view.state()},
      {"declared_mode", view.table.declared_mode_written},
      {"verdict", to_string(outcome.verdict)},
      {"refresh_mode", mode_json(outcome.refresh_mode)},
      {"confidence", to_string(outcome.confidence)},
      {"reasons", to_json(outcome.reasons)},
      {"upstream", table_names_json(analysis, upstream_tables(view.table))},
      // The schedule.
      {"target_lag", text_or_null(view.table.lag.written)},
      {"effective_lag_seconds", view.demand.lag},
      {"lag_driver", view.lag_driver()},
      {"period_seconds", timing.period},
      {"interval_seconds", null_unless(timing.runs, timing.rhythm.interval)},
      {"peak_lag_seconds", null_unless(timing.runs, view.result.peak_lag)},
      {"meets_target", plan.meets_target},
      {"peak_staleness_seconds", plan.staleness},
      {"end_to_end_seconds", plan.end_to_end},
      {"period_halved", timing.halved},
      {"overloaded", timing.overload != cost::Overload::none},
      {"refreshes_per_month", view.refreshes()},
      {"ticks_per_month", null_unless(timing.runs, view.result.ticks)},
      {"refresh_seconds", null_unless(timing.runs, timing.execution)},
      {"refresh_seconds_range", null_unless(timing.runs, plan.refresh_seconds)},
      {"compile_seconds", null_unless(timing.runs, plan.compile_seconds)},
      {"rows_read", null_unless(timing.runs, std::round(timing.work.read))},
      {"rows_written", null_unless(timing.runs, std::round(timing.work.written))},
      // The cost.
      {"warehouse", view.warehouse()},
      {"credits_per_month", plan.credits},
      {"basis", null_unless(priced, to_string(plan.basis))},
      {"unpriced", text_or_null(plan.unpriced)},
      {"removal_saves_credits_per_month", null_unless(priced, view.result.removal_saving)},
      {"initialization_credits_per_month", null_unless(plan.credits_elsewhere.high > 0, plan.credits_elsewhere)},
      {"first_build_credits", null_unless(plan.first_build_credits.high > 0, plan.first_build_credits)},
      {"ai_calls_per_month", plan.ai_calls},
      {"ai_credits_per_month", plan.ai_credits},
      {"storage_bytes", cost::exists(view.table) ? to_json(view.result.storage) : Json()},
  });
}

void write_plan_json(const PlanAnswer& answer, const JsonOutput& output) {
  const Analysis& analysis = answer.analysis;
  JsonStream document(output);
  document.add({{"schema_version", schema_version}, {"projects", to_json(analysis.projects)}});
  document.add_array_in_parallel("dynamic_tables", analysis.listed.size(),
                                 [&](std::size_t i) { return table_json(analysis, analysis.listed[i]); });
  document.add_array("warehouses", std::views::iota(std::size_t{0}, analysis.pipeline.warehouses.size()),
                     [&](std::size_t i) { return warehouse_json(analysis, i); });
  write_pipelines(document, analysis);
  document.add({{"totals", totals_json(analysis.evaluation.plan.totals, analysis.settings.budget)}});
  write_by_cadence(document, answer);
  if (answer.comparison) write_comparison(document, analysis, *answer.comparison);
  if (answer.growth) write_growth(document, analysis, *answer.growth);
  if (answer.sweep) write_sweep(document, analysis, *answer.sweep);
  if (answer.forecast) write_forecast(document, analysis, *answer.forecast);
  document.add_array("assumptions", analysis.evaluation.plan.assumptions, assumption_json);
  add_findings(document, analysis.findings);
  document.add({{"coverage", to_json(analysis.coverage)}});
  document.close();
}

}  // namespace dtplan::render

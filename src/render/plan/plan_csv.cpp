#include <cmath>
#include <functional>
#include <unordered_map>

#include "render/json.h"
#include "render/plan/plan.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

// A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe comes first.
std::string text_cell(std::string_view text) {
  std::string cell = printable(text);
  const std::size_t first = cell.find_first_not_of(" \"");
  if (first != std::string::npos && std::string_view("=+-@").contains(cell[first])) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// Ten significant digits, as in JSON.
std::string number_text(double number) {
  const Json rounded = rounded_json(number);
  return rounded.is_number_integer() ? rounded.dump() : fmt("{:.10g}", number);
}

std::string number_cell(std::optional<double> number) { return number ? number_text(*number) : ""; }

struct Field {
  std::string_view name;
  std::function<std::string(const TableView&)> cell;
};

using View = const TableView&;

Field credits_field(std::string_view name, double cost::Range::* end) {
  return {name, [end](View view) { return view.plan.credits ? number_text(*view.plan.credits.*end) : ""; }};
}

Field bytes_field(std::string_view name, double cost::Storage::* part) {
  return {name, [part](View view) {
            return cost::exists(view.table) ? number_text(std::round(view.result.storage.*part)) : "";
          }};
}

std::string mode_cell(View view) {
  return view.table.outcome.refresh_mode ? text_cell(to_string(*view.table.outcome.refresh_mode)) : "";
}

std::string flag_cell(std::optional<bool> flag) { return !flag ? "" : *flag ? "true" : "false"; }

std::vector<Field> plain_fields() {
  return {{"project", [](View view) { return text_cell(view.table.project); }},
          {"name", [](View view) { return text_cell(view.table.name.text()); }},
          {"table", [](View view) { return text_cell(view.table.name.object); }},
          {"file", [](View view) { return text_cell(view.file()); }},
          {"line", [](View view) { return number_cell(view.line()); }},
          {"state", [](View view) { return text_cell(view.state()); }},
          {"declared_mode", [](View view) { return text_cell(view.table.declared_mode_written); }},
          {"verdict", [](View view) { return text_cell(to_string(view.table.outcome.verdict)); }},
          {"refresh_mode", mode_cell},
          {"confidence", [](View view) { return text_cell(to_string(view.table.outcome.confidence)); }},
          {"reason", [](View view) { return text_cell(view.why()); }},
          {"target_lag", [](View view) { return text_cell(view.table.lag.written); }},
          {"effective_lag_seconds", [](View view) { return number_cell(view.demand.lag); }},
          {"lag_driver", [](View view) { return text_cell(view.lag_driver().value_or("")); }},
          {"period_seconds", [](View view) { return number_cell(view.timing.period); }},
          {"interval_seconds", [](View view) { return number_cell(view.if_it_runs(view.timing.rhythm.interval)); }},
          {"peak_lag_seconds", [](View view) { return number_cell(view.if_it_runs(view.result.peak_lag)); }},
          {"meets_target", [](View view) { return flag_cell(view.plan.meets_target); }},
          {"refreshes_per_month", [](View view) { return number_cell(view.refreshes()); }},
          {"warehouse", [](View view) { return text_cell(view.warehouse().value_or("")); }},
          credits_field("credits_per_month_low", &cost::Range::low),
          credits_field("credits_per_month_expected", &cost::Range::expected),
          credits_field("credits_per_month_high", &cost::Range::high),
          {"basis", [](View view) { return text_cell(view.plan.credits ? to_string(view.plan.basis) : ""); }},
          bytes_field("active_bytes", &cost::Storage::active),
          bytes_field("time_travel_bytes", &cost::Storage::time_travel),
          bytes_field("fail_safe_bytes", &cost::Storage::fail_safe)};
}

Field credits_before(const analysis::Comparison& comparison) {
  return {"credits_per_month_expected_before", [&comparison](View view) {
            const auto old_index = comparison.counterparts[view.index];
            const auto before = old_index ? comparison.before.evaluation.plan.tables[*old_index].credits : std::nullopt;
            return before ? number_text(before->expected) : "";
          }};
}

Field breaking_factor(const analysis::Growth& growth) {
  std::unordered_map<std::size_t, double> factors;
  for (const analysis::GrowthStep& step : growth) {
    for (const analysis::Break& broken : step.breaks) factors.emplace(broken.table, step.factor);
  }
  return {"breaks_at_growth", [factors = std::move(factors)](View view) {
            return factors.contains(view.index) ? number_text(factors.at(view.index)) : "";
          }};
}

std::string totals_heading(std::string_view first) {
  return fmt(
      "{},credits_per_month_low,credits_per_month_expected,credits_per_month_high,all_in_dollars_per_month_low,"
      "all_in_dollars_per_month_expected,all_in_dollars_per_month_high,missed_targets,unpriced_tables\n",
      first);
}

std::string totals_line(std::string line, const cost::Totals& totals, std::size_t missed) {
  for (const cost::Range& range : {totals.credits, totals.all_in_dollars()}) {
    for (const double figure : {range.low, range.expected, range.high}) line += ',' + number_text(figure);
  }
  return line + fmt(",{},{}\n", missed, totals.unpriced);
}

}  // namespace

std::string plan_csv(const PlanAnswer& answer) {
  if (answer.sweep) {
    std::string text = totals_heading("value");
    for (const auto& row : answer.sweep->rows) text += totals_line(text_cell(row.value), row.totals, row.missed);
    return text;
  }
  if (answer.forecast) {
    std::string text = totals_heading("month");
    for (std::size_t month = 0; const analysis::GrowthStep& step : answer.forecast->months)
      text += totals_line(std::to_string(++month), step.totals, step.missed);
    return text;
  }
  std::vector<Field> fields = plain_fields();
  if (answer.comparison) fields.push_back(credits_before(*answer.comparison));
  if (answer.growth) fields.push_back(breaking_factor(*answer.growth));
  std::string text;
  for (const Field& field : fields) text.append(field.name).append(&field == &fields.back() ? "\n" : ",");
  for (const std::size_t table : answer.analysis.listed) {
    const TableView view(answer.analysis, table);
    for (const Field& field : fields) text.append(field.cell(view)).append(&field == &fields.back() ? "\n" : ",");
  }
  return text;
}

}  // namespace dtplan::render

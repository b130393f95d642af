#include <cmath>
#include <unordered_map>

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

std::string number_cell(std::optional<double> number) { return number ? number_text(*number) : ""; }

using Cells = std::vector<std::pair<std::string, std::string>>;

Cells cells_of(const TableView& view) {
  const model::Outcome& outcome = view.table.outcome;
  const auto credits = [&](double cost::Range::* end) {
    return view.plan.credits ? number_text(*view.plan.credits.*end) : "";
  };
  const auto bytes = [&](double amount) { return cost::exists(view.table) ? number_text(std::round(amount)) : ""; };
  const cost::Storage& storage = view.result.storage;
  return {{"project", text_cell(view.table.project)},
          {"name", text_cell(view.table.name.text())},
          {"table", text_cell(view.table.name.object)},
          {"file", text_cell(view.file())},
          {"line", number_cell(view.line())},
          {"state", std::string(view.state())},
          {"declared_mode", text_cell(view.table.declared_mode_written)},
          {"verdict", std::string(to_string(outcome.verdict))},
          {"refresh_mode", std::string(outcome.refresh_mode ? to_string(*outcome.refresh_mode) : "")},
          {"confidence", std::string(to_string(outcome.confidence))},
          {"reason", text_cell(view.why())},
          {"target_lag", text_cell(view.table.lag.written)},
          {"effective_lag_seconds", number_cell(view.demand.lag)},
          {"lag_driver", text_cell(view.lag_driver().value_or(""))},
          {"period_seconds", number_cell(view.timing.period)},
          {"interval_seconds", number_cell(view.if_it_runs(view.timing.rhythm.interval))},
          {"peak_lag_seconds", number_cell(view.if_it_runs(view.result.peak_lag))},
          {"meets_target", !view.plan.meets_target   ? ""
                           : *view.plan.meets_target ? "true"
                                                     : "false"},
          {"refreshes_per_month", number_cell(view.refreshes())},
          {"warehouse", text_cell(view.warehouse().value_or(""))},
          {"credits_per_month_low", credits(&cost::Range::low)},
          {"credits_per_month_expected", credits(&cost::Range::expected)},
          {"credits_per_month_high", credits(&cost::Range::high)},
          {"basis", std::string(view.plan.credits ? to_string(view.plan.basis) : "")},
          {"active_bytes", bytes(storage.active)},
          {"time_travel_bytes", bytes(storage.time_travel)},
          {"fail_safe_bytes", bytes(storage.fail_safe)}};
}

// What --set and --growth add to each row.
class Extras {
 public:
  explicit Extras(const PlanAnswer& answer) : answer_(answer) {
    if (!answer.growth) return;
    for (const analysis::GrowthStep& step : *answer.growth) {
      for (const analysis::Break& broken : step.breaks) breaks_at_.emplace(broken.table, step.factor);
    }
  }

  void add(std::size_t table, Cells& cells) const {
    if (const analysis::Comparison* comparison = answer_.comparison) {
      const auto old_index = comparison->counterparts[table];
      const auto before = old_index ? comparison->before.evaluation.plan.tables[*old_index].credits : std::nullopt;
      cells.emplace_back("credits_per_month_expected_before", before ? number_text(before->expected) : "");
    }
    if (answer_.growth) {
      cells.emplace_back("breaks_at_growth", breaks_at_.contains(table) ? number_text(breaks_at_.at(table)) : "");
    }
  }

 private:
  const PlanAnswer& answer_;
  std::unordered_map<std::size_t, double> breaks_at_;
};

}  // namespace

std::string plan_csv(const PlanAnswer& answer) {
  const Extras extras(answer);
  std::string text;
  const auto add_line = [&](const Cells& cells, std::string Cells::value_type::* part) {
    for (const auto& cell : cells) text.append(cell.*part).append(&cell == &cells.back() ? "\n" : ",");
  };
  for (const std::size_t table : answer.analysis.listed) {
    Cells cells = cells_of(TableView(answer.analysis, table));
    extras.add(table, cells);
    if (text.empty()) add_line(cells, &Cells::value_type::first);
    add_line(cells, &Cells::value_type::second);
  }
  return text;
}

}  // namespace dtplan::render

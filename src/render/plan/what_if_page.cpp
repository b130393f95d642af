#include <algorithm>
#include <ranges>

#include "base/duration.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "render/plan/plan.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

using analysis::Analysis;
using cost::rounded;

std::string shift(const std::string& before, const std::string& after) {
  return before == after ? after : before + " -> " + after;
}

std::vector<std::string> table_figures(const Analysis& analysis, std::optional<std::size_t> table) {
  if (!table) return {6, "-"};
  const TableView view(analysis, *table);
  const std::string late = view.plan.meets_target == false ? "late: " : "";
  return {view.mode().text,
          view.lag(),
          view.timing.runs ? late + cost::rounded_time(view.result.peak_lag) : "-",
          view.timing.runs ? cost::rounded_time(view.timing.execution) : "-",
          view.warehouse().value_or("?"),
          view.plan.credits ? rounded(view.plan.credits->expected) : "?"};
}

std::vector<std::string> warehouse_figures(const Analysis& analysis, std::optional<std::size_t> warehouse) {
  if (!warehouse) return {2, "-"};
  const WarehouseView view(analysis, *warehouse);
  return {percent_text(view.result.uptime.awake), view.plan.credits ? rounded(view.plan.credits->expected) : "?"};
}

Row shifted_row(std::string name, std::span<const std::string> before, std::span<const std::string> after) {
  Row row = {{std::move(name)}};
  for (const auto& [was, is] : std::views::zip(before, after))
    row.push_back({shift(was, is), was == is ? Tone::faint : Tone::plain});
  return row;
}

std::string signed_text(double change, std::string (*text_of)(double)) {
  return (change > 1e-9 ? "+" : "") + text_of(change);
}

std::string change_text(const analysis::Sweep::Change& change) {
  const analysis::Standing& is = change.after;
  const auto mode = [](const analysis::Standing& it) {
    return it.refresh_mode ? to_string(*it.refresh_mode) : to_string(it.verdict);
  };
  if (!change.before || mode(*change.before) != mode(is)) return fmt("is {}", mode(is));
  if (is.meets_target == false && change.before->meets_target != false) return "is late";
  if (is.lag != change.before->lag) return is.lag ? "has a lag of " + format_duration(*is.lag) : "has no lag";
  return is.meets_target == true ? "is on time" : "may be late";
}

// Names one changed table, preferring one that Snowflake would reject or that misses its target lag.
std::string changes_text(const ShortNames& names, std::span<const analysis::Sweep::Change> changes) {
  if (changes.empty()) return "";
  const auto& gravest = *std::ranges::max_element(changes, {}, [](const analysis::Sweep::Change& change) {
    return std::pair(change.after.verdict == model::Verdict::rejected, change.after.meets_target == false);
  });
  return fmt("{} {}{}", names(gravest.name, gravest.project), change_text(gravest),
             changes.size() > 1 ? fmt(", +{}", changes.size() - 1) : "");
}

}  // namespace

std::vector<Grid> change_grids(const Analysis& after, const analysis::Comparison& comparison, const ShortNames& names) {
  const Analysis& before = comparison.before;
  Grid tables{{{"Table"}, {"Mode"}, {"Lag"}, {"Peak lag"}, {"Refresh"}, {"Warehouse"}, {"Credits a month"}}};
  for (const auto& [was, is] : comparison.changed) {
    const model::Table& table = is ? after.pipeline.tables[*is] : before.pipeline.tables[*was];
    tables.rows.push_back(
        shifted_row(names(table.name, table.project), table_figures(before, was), table_figures(after, is)));
  }
  Grid warehouses{{{"Warehouse"}, {"Awake"}, {"Credits a month"}}};
  for (const auto& [was, is] : comparison.changed_warehouses) {
    const WarehouseView view(is ? after : before, is ? *is : *was);
    warehouses.rows.push_back(shifted_row(names.warehouse(view.warehouse.name), warehouse_figures(before, was),
                                          warehouse_figures(after, is)));
  }
  std::vector<Grid> grids = {std::move(tables), std::move(warehouses)};
  std::erase_if(grids, [](const Grid& grid) { return grid.rows.empty(); });
  return grids;
}

void add_comparison(Page& page, const Analysis& after, const analysis::Comparison& comparison) {
  page.heading("What changes with " + join(comparison.assignments, ", "));
  for (const auto& [columns, rows] : change_grids(after, comparison, page.names())) page.grid(columns, rows);
  for (const auto& [was, is] : comparison.changed) {
    if (!is) continue;
    const TableView view(after, *is);
    if (view.why().empty() || (was && TableView(comparison.before, *was).mode().text == view.mode().text)) continue;
    page.bullet(fmt("`{}` is {}: {}", view.table.name.text(), view.mode().text, view.why()));
  }

  const cost::Totals& old_totals = comparison.before.evaluation.plan.totals;
  const cost::Totals& new_totals = after.evaluation.plan.totals;
  const cost::Range change = difference(new_totals.credits, old_totals.credits);
  const std::string ends = range_text(change);
  page.paragraph(fmt("Difference: {} credits a month{}, from {} to {}", signed_text(change.expected, rounded),
                     ends.empty() ? "" : " (" + ends + ")", rounded(old_totals.credits.expected),
                     rounded(new_totals.credits.expected)),
                 Tone::strong);
  const double old_dollars = old_totals.all_in_dollars().expected;
  const double new_dollars = new_totals.all_in_dollars().expected;
  page.bullet(fmt("All in: {} a month, from {} to {}. The figures rest on {}",
                  signed_text(new_dollars - old_dollars, cost::rounded_money), cost::rounded_money(old_dollars),
                  cost::rounded_money(new_dollars), to_string(new_totals.basis)));
  page.bullet("Storage: " +
              signed_text(new_totals.storage_bytes.expected - old_totals.storage_bytes.expected, cost::rounded_bytes));
  if (new_totals.unpriced != old_totals.unpriced) {
    page.bullet(
        fmt("The bill leaves out {} after the change and {} before it, so the totals do not cover the same tables",
            counted(new_totals.unpriced, "table"), old_totals.unpriced));
  } else if (const std::string left_out = left_out_text(new_totals); !left_out.empty()) {
    page.bullet("The bill leaves out " + left_out);
  }
  if (after.evaluation.over_budget != comparison.before.evaluation.over_budget)
    page.bullet(after.evaluation.over_budget ? "It exceeds the budget" : "It comes within the budget");
}

void add_sweep(Page& page, const Analysis& analysis, const analysis::Sweep& sweep) {
  page.heading("The monthly bill for each value of " + sweep.key);
  const cost::Totals& today = analysis.evaluation.plan.totals;
  std::vector<Row> rows;
  rows.reserve(sweep.rows.size());
  for (const auto& [value, totals, missed, changes] : sweep.rows) {
    rows.push_back({{value},
                    {rounded(totals.credits.expected)},
                    {cost::rounded_money(totals.all_in_dollars().expected)},
                    {money_range_text(totals.all_in_dollars()), Tone::faint},
                    {std::to_string(missed), missed > 0 ? Tone::bad : Tone::good},
                    {totals.unpriced > 0 ? counted(totals.unpriced, "table") : "", Tone::warning},
                    {changes_text(page.names(), changes)}});
  }
  page.grid(
      std::vector<Column>{
          {"Value"}, {"Credits", true}, {"All in", true}, {"Range"}, {"Late", true}, {"Left out"}, {"Changes"}},
      rows);
  const std::string left_out = left_out_text(today);
  page.paragraph(fmt("With today's value: {} credits, about {}, from {}{}", rounded(today.credits.expected),
                     money_text(today.all_in_dollars(), "all in"), to_string(today.basis),
                     left_out.empty() ? "" : ". It leaves out " + left_out));
}

}  // namespace dtplan::render

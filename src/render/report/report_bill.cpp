#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cost/rounding.h"
#include "render/optimize/advice.h"
#include "render/plan/table_view.h"
#include "render/report/objects.h"

// The report's figures: totals, breakdowns, timelines, freshness and other volumes.
namespace dtplan::render {
namespace {

using analysis::Analysis;

void add_card(Json& cards, std::string_view title, std::string_view value, std::string_view unit,
              std::vector<std::string> notes, std::string_view tone = "") {
  std::erase(notes, "");
  cards.push_back(object_of({{"title", title}, {"value", value}, {"unit", unit}, {"notes", notes}, {"tone", tone}}));
}

bool has_own_target(const TableView& view) { return view.demand.lag_driver == view.index && view.timing.runs; }

void add_table_cards(Json& cards, const Report& report) {
  const Analysis& analysis = report.plan.analysis;
  std::map<model::Verdict, std::size_t> verdicts;
  std::map<std::optional<bool>, std::size_t> targets;
  for (const std::size_t table : analysis.listed) {
    const TableView view(analysis, table);
    ++verdicts[view.table.outcome.verdict];
    if (has_own_target(view)) ++targets[view.plan.meets_target];
  }
  const std::size_t incremental = std::exchange(verdicts[model::Verdict::incremental], 0);
  std::vector<std::string> others;
  for (const auto& [verdict, count] : verdicts) {
    if (count > 0) others.push_back(fmt("{} {}", count, to_string(verdict)));
  }
  add_card(cards, "Incremental", std::to_string(incremental), "of " + counted(analysis.listed.size(), "table"),
           {join(others, ", ")}, verdicts[model::Verdict::rejected] > 0 ? "bad" : "");
  const std::size_t unknown = targets[std::nullopt];
  add_card(cards, "Freshness targets met", std::to_string(targets[true]),
           fmt("of {}", targets[true] + targets[false] + unknown),
           {targets[false] > 0 ? counted(targets[false], "table") + " late" : "",
            unknown > 0 ? "Not known for " + counted(unknown, "table") : ""},
           targets[false] > 0 ? "bad" : "");
}

Json cards_json(const Report& report) {
  const Analysis& analysis = report.plan.analysis;
  const cost::Totals& totals = analysis.evaluation.plan.totals;
  const auto& budget = analysis.settings.budget.credits_per_month;
  const bool is_over = analysis.evaluation.over_budget;
  const std::string range = money_range_text(totals.all_in_dollars());
  Json cards = Json::array();
  add_card(cards, "All in", cost::rounded_money(totals.all_in_dollars().expected), "a month",
           {fmt("{}{} {}", range, range.empty() ? "From" : ", from", to_string(totals.basis)),
            budget ? fmt("{} the budget of {:.10g} credits", is_over ? "Over" : "Within", budget->value) : ""},
           is_over ? "bad" : "");
  if (!analysis.listed.empty()) add_table_cards(cards, report);
  const optimize::Advice& advice = report.advice;
  add_card(
      cards, "Could save",
      cost::rounded_money(dollars_saved(analysis, advice.credits_saved.expected, advice.storage_bytes_saved.expected)),
      "a month",
      {advice.changes.empty() ? "No saving keeps the data fresh enough"
                              : counted(advice.changes.size(), "change") + "; the data stays fresh enough"},
      advice.changes.empty() ? "" : "good");
  return cards;
}

struct Share {
  std::string label;
  double credits = 0;
  std::optional<std::size_t> node;
};

// Credits that belong to no share get an entry named `rest`, so that each list adds up to the total.
void write_shares(JsonStream& data, std::string_view name, std::vector<Share> shares, double total, std::string rest) {
  std::erase_if(shares, [](const Share& share) { return share.credits <= 0; });
  double unlisted = total;
  for (const Share& share : shares) unlisted -= share.credits;
  if (unlisted > 1e-6 * total) shares.push_back({std::move(rest), unlisted});
  std::ranges::stable_sort(shares, std::greater(), &Share::credits);
  data.add_array(name, shares, [&](const Share& share) {
    return object_of(
        {{"label", share.label},
         {"credits", share.credits},
         {"node", share.node},
         {"text", fmt("{} credits, {}", cost::rounded(share.credits), percent_text(share.credits / total))}});
  });
}

void write_breakdowns(JsonStream& data, const Analysis& analysis, const ReportObjects& objects) {
  const cost::Plan& plan = analysis.evaluation.plan;
  std::vector<Share> warehouses;
  warehouses.reserve(analysis.pipeline.warehouses.size());
  for (std::size_t i = 0; i < analysis.pipeline.warehouses.size(); ++i) {
    warehouses.push_back({objects.names.warehouse(analysis.evaluation.inputs.warehouses[i].name),
                          plan.warehouses[i].credits.value_or(cost::Range{}).expected});
  }
  std::vector<Share> schemas;
  schemas.reserve(objects.schemas.size());
  for (const std::string& schema : objects.schemas) schemas.push_back({schema});
  std::vector<Share> nodes;
  for (const ReportObjects::Node& node : objects.nodes) {
    nodes.push_back({node.label, node.credits.value_or(cost::Range{}).expected, nodes.size()});
    schemas[node.schema].credits += nodes.back().credits;
  }
  const double total = plan.totals.credits.expected;
  constexpr const char* rest = "Idle time, or outside this report";
  write_shares(data, "by_warehouse", std::move(warehouses), total, "Serverless tasks");
  write_shares(data, "by_schema", std::move(schemas), total, rest);
  write_shares(data, "by_object", std::move(nodes), total, rest);
  data.add({{"compute", figure_text(plan.totals.credits, "credits a month")}});
}

// The timeline shows at most a day. A stretch may join several runs; `density` is the share that is not gaps.
Json stretches_json(std::span<const schedule::Stretch> stretches, double seconds) {
  const auto time_json = [](double time) { return rounded_json(std::round(time * 100) / 100); };
  double covered = 0;
  Json shown = Json::array();
  for (const auto& [start, end] : stretches) {
    covered += end - start;
    if (start < cost::day) shown.push_back(Json::array({time_json(start), time_json(end)}));
  }
  return object_of({{"stretches", std::move(shown)}, {"density", covered > seconds ? seconds / covered : 1}});
}

Json timelines_json(const Analysis& analysis, const ShortNames& names) {
  Json timelines = Json::array();
  for (std::size_t i = 0; i < analysis.pipeline.warehouses.size(); ++i) {
    const WarehouseView view(analysis, i);
    if (!view.is_used()) continue;
    const schedule::WarehouseResult& uptime = view.result.uptime;
    const std::vector<std::string> keepers = view.keepers(names);
    const std::string others = keepers.size() > 1 ? fmt(" and {} more", keepers.size() - 1) : "";
    timelines.push_back(object_of(
        {{"label", names.warehouse(view.warehouse.name)},
         {"setup", view.description()},
         {"credits", view.result.credits},
         {"cycle", uptime.cycle},
         {"price", view.plan.credits ? figure_text(*view.plan.credits, "credits a month") : "no published rate"},
         {"split", fmt("Busy {}, idle {}, suspended {}", percent_text(uptime.busy),
                       percent_text(std::max(0.0, uptime.awake - uptime.busy)), percent_text(1 - uptime.awake))},
         {"keepers", keepers.empty() ? "" : fmt("Kept awake by `{}`{}", keepers.front(), others)},
         {"awake", stretches_json(uptime.awake_stretches, uptime.awake * uptime.cycle)},
         {"busy", stretches_json(uptime.busy_stretches, uptime.busy * uptime.cycle)}}));
  }
  return timelines;
}

void write_freshness(JsonStream& data, const Analysis& analysis, const ReportObjects& objects) {
  std::vector<std::size_t> tables = analysis.listed;
  std::erase_if(tables, [&](std::size_t table) { return !has_own_target(TableView(analysis, table)); });
  data.add_array("freshness", tables, [&](std::size_t table) {
    const TableView view(analysis, table);
    return object_of({{"node", objects.of_table[table]},
                      {"late", view.plan.meets_target == false},
                      {"ratio", view.result.peak_lag / *view.demand.lag},
                      {"text", fmt("{} of {}", cost::rounded_time(view.result.peak_lag), view.lag())}});
  });
}

Json outlook_json(const ShortNames& names, std::string_view lead, std::span<const Grid> grids,
                  std::span<const std::string> notes) {
  return object_of({{"lead", lead},
                    {"grids", array_of(grids, grid_json)},
                    {"notes", array_of(notes, [&](const std::string& note) { return names.within(note); })}});
}

Grid before_and_after(const cost::Totals& before, const cost::Totals& after) {
  Grid grid{{{"The bill"}, {"Credits a month", true}, {"All in, a month", true}, {"Range"}, {"Left out"}}};
  for (const auto& [title, totals] : {std::pair("Before", &before), {"After", &after}}) {
    grid.rows.push_back({{title},
                         {cost::rounded(totals->credits.expected)},
                         {cost::rounded_money(totals->all_in_dollars().expected)},
                         {money_range_text(totals->all_in_dollars())},
                         {left_out_text(*totals)}});
  }
  return grid;
}

void write_outlooks(JsonStream& data, const PlanAnswer& plan, const ShortNames& names) {
  const Analysis& analysis = plan.analysis;
  data.add(
      {{"growth", outlook_json(names, "The bill at multiples of today's volume, with no other change.",
                               std::array{growth_grid(*plan.growth)}, growth_breaks(analysis, *plan.growth, true))}});
  if (plan.forecast) {
    data.add({{"forecast",
               outlook_json(names, fmt("{}. {}.", forecast_title(*plan.forecast), forecast_total(*plan.forecast)),
                            forecast_grids(*plan.forecast), forecast_breaks(analysis, *plan.forecast, true))}});
  }
  if (!plan.comparison) return;
  std::vector<Grid> grids = {
      before_and_after(plan.comparison->before.evaluation.plan.totals, analysis.evaluation.plan.totals)};
  grids.append_range(change_grids(analysis, *plan.comparison, names));
  data.add({{"what_if", outlook_json(names,
                                     fmt("The rest of this report, except the steps out of FULL, is with {}.",
                                         join(plan.comparison->assignments, ", ")),
                                     grids, {})}});
}

}  // namespace

void write_bill(JsonStream& data, const Report& report, const ReportObjects& objects) {
  const Analysis& analysis = report.plan.analysis;
  const cost::Plan& plan = analysis.evaluation.plan;
  data.add(
      {{"cards", cards_json(report)}, {"parts", bill_parts(plan.totals)}, {"left_out", left_out_text(plan.totals)}});
  if (const Grid cadences = cadence_grid(report.plan.by_cadence); !cadences.rows.empty())
    data.add({{"by_cadence", grid_json(cadences)}});
  write_breakdowns(data, analysis, objects);
  data.add({{"warehouses", timelines_json(analysis, objects.names)}});
  write_freshness(data, analysis, objects);
  write_outlooks(data, report.plan, objects.names);
}

}  // namespace dtplan::render

#include <algorithm>

#include "analysis/views.h"
#include "base/duration.h"
#include "base/text.h"
#include "cost/left_out.h"
#include "cost/rounding.h"
#include "render/plan/table_capacity.h"
#include "render/plan/table_view.h"
#include "render/report/objects.h"

// The graph's nodes, what the detail panel says of each, and their columns.
namespace dtplan::render {
namespace {

using analysis::Analysis;
using analysis::GraphView;

struct Root {
  std::size_t table = 0;
  const model::Reason* reason = nullptr;

  bool operator==(const Root&) const = default;
};

// For each table, the nearest reasons that do not merely point at another table, gravest first. One for each rule and
// table.
std::vector<std::vector<Root>> roots_by_table(const Analysis& analysis) {
  constexpr std::size_t most_roots = 6;
  std::vector<std::vector<Root>> roots(analysis.pipeline.tables.size());
  for (const std::size_t table : analysis.evaluation.graph.order) {
    const auto add = [&](const Root& root) {
      const auto repeats = [&](const Root& other) {
        return other.table == root.table && other.reason->rule == root.reason->rule;
      };
      if (roots[table].size() < most_roots && std::ranges::none_of(roots[table], repeats)) roots[table].push_back(root);
    };
    const auto& reasons = analysis.pipeline.tables[table].outcome.reasons;
    for (const model::Reason& reason : reasons) {
      if (!reason.upstream || roots[*reason.upstream].empty()) add({table, &reason});
    }
    for (const model::Reason& reason : reasons) {
      if (reason.upstream && reason.upstream != table) std::ranges::for_each(roots[*reason.upstream], add);
    }
    std::ranges::stable_sort(roots[table], {}, [](const Root& root) { return root.reason->obstacle; });
  }
  return roots;
}

std::vector<Fact> task_facts(const Analysis& analysis, const ShortNames& names, std::size_t index) {
  const analysis::TaskView view(analysis, index);
  std::vector<Fact> facts = {{"Runs", fmt("{}; {}", view.when(), view.state())},
                             {"Warehouse", names.warehouse(view.warehouse().value_or("serverless"))}};
  const cost::LeftOut left_out =
      cost::task_left_out(analysis.evaluation.problem(analysis.pipeline), analysis.evaluation.plan.expected, index);
  if (left_out) facts.push_back({"Cost", "left out of the bill: " + left_out.text()});
  if (!view.credits || !view.result.spacing) return facts;
  facts.push_back({"Cost", fmt("{}, for {} runs of {} each", figure_text(*view.credits, "credits a month"),
                               cost::rounded(view.result.runs), cost::rounded_time(view.result.seconds))});
  facts.push_back(
      {"Staleness", fmt("what it writes is up to {} behind what it reads", cost::rounded_time(view.result.peak_lag))});
  return facts;
}

std::vector<Fact> stream_facts(const Analysis& analysis, const catalog::Object& stream) {
  const analysis::StreamView view(analysis, stream);
  const auto stale_after = view.stale_after_seconds();
  std::vector<Fact> facts = {
      {"Mode", std::string(view.mode)},
      {"Goes stale", stale_after ? format_duration(*stale_after) + " after it was last consumed" : "not known"}};
  if (view.longest_gap_seconds)
    facts.push_back({"Consumed", "at least every " + format_duration(*view.longest_gap_seconds)});
  return facts;
}

void add_verdict(Json& node, const TableView& view, std::span<const Root> roots, const ReportObjects& objects) {
  Json causes = array_of(roots, [&](const Root& root) {
    Json cause = object_of({{"text", objects.names.within(root.reason->message, view.table.project)},
                            {"place", place_text(root.reason->span)}});
    if (root.table != view.index && objects.of_table[root.table])
      add_fields(cause, {{"node", objects.of_table[root.table]}});
    return cause;
  });
  if (roots.empty() && !view.why().empty()) causes.push_back(object_of({{"text", objects.names.within(view.why())}}));
  add_fields(node,
             {{"verdict", to_string(view.table.outcome.verdict)},
              {"mode", view.mode().text},
              {"subtitle", fmt("{}, {}", view.mode().text, view.plan.meets_target == false ? "late" : view.lag())},
              {"causes", std::move(causes)}});
}

Json report_node_json(const GraphView& graph, std::size_t index, const ReportObjects& objects,
                      std::span<const std::vector<Root>> roots) {
  const Analysis& analysis = graph.analysis;
  const GraphView::Node& node = graph.nodes[index];
  const ReportObjects::Node& shown = objects.nodes[index];
  const auto edge_json = [](const GraphView::Edge& edge) { return Json::array({edge.from, edge.boundary}); };
  Json object = object_of({{"name", node.name},
                           {"label", shown.label},
                           {"kind", node.kind},
                           {"schema", shown.schema},
                           {"place", place_text(shown.defined_at)},
                           {"credits", shown.credits.value_or(cost::Range{}).expected},
                           {"inputs", array_of(node.inputs, edge_json)}});
  std::vector<Fact> facts;
  if (node.table) {
    add_verdict(object, TableView(analysis, *node.table), roots[*node.table], objects);
    facts = capacity_facts(analysis, *node.table);
  } else {
    add_fields(object, {{"subtitle", node.is_source() && shown.defined_at ? "table" : node.kind}});
    if (node.task) facts = task_facts(analysis, objects.names, *node.task);
    if (node.object && node.object->stream) facts = stream_facts(analysis, *node.object);
  }
  const auto fact_json = [&](const Fact& fact) {
    return Json::array({fact.topic, objects.names.within(fact.text, shown.project)});
  };
  add_fields(object, {{"facts", array_of(facts, fact_json)}});
  return object;
}

Json report_column_json(const Report& report, const ShortNames& names, std::size_t index) {
  const analysis::lineage::Graph& lineage = report.lineage.graph;
  const analysis::lineage::Column& column = lineage.columns[index];
  const auto node = report.nodes_of_relations[column.relation];
  Json inputs = Json::array();
  for (const analysis::lineage::Input& input : column.feed.inputs) {
    if (input.role == resolve::Role::value) inputs.push_back(input.column);
  }
  Json entry = Json::array({node ? Json(*node) : Json(names(lineage.relations[column.relation].name)),
                            quote_identifier(column.name), column.type, std::move(inputs)});
  if (!column.feed.gaps.empty()) entry.push_back(names.within(column.feed.gaps.front().text));
  return entry;
}

}  // namespace

void write_pipeline(JsonStream& data, const Report& report, const ReportObjects& objects) {
  const std::vector<std::vector<Root>> roots = roots_by_table(report.plan.analysis);
  data.add({{"schemas", objects.schemas}});
  data.add_array_in_parallel("nodes", report.graph.nodes.size(),
                             [&](std::size_t node) { return report_node_json(report.graph, node, objects, roots); });
  data.add_array_in_parallel("columns", report.lineage.graph.columns.size(),
                             [&](std::size_t column) { return report_column_json(report, objects.names, column); });
}

}  // namespace dtplan::render

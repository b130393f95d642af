#include "analysis/views.h"
#include "base/duration.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "render/plan/table_view.h"
#include "render/report/objects.h"

// The lists of objects, which the page sorts and searches.
namespace dtplan::render {
namespace {

using analysis::GraphView;

// A cell of a numeric column has the number that it sorts by, if there is one.
struct ListCell {
  std::string text;
  std::optional<double> number;
};

using ListRow = std::vector<ListCell>;

ListRow cost_cells(const std::optional<cost::Range>& credits) {
  if (!credits) return {{"not priced"}, {}};
  return {{cost::rounded(credits->expected), credits->expected}, {range_text(*credits), credits->high - credits->low}};
}

ListCell time_cell(std::optional<double> seconds, std::string_view before = "") {
  return {seconds ? fmt("{}{}", before, cost::rounded_time(*seconds)) : "-", seconds};
}

ListRow listed_table(const TableView& view, const ShortNames& names, const ReportObjects::Node& node) {
  ListRow row = cost_cells(node.credits);
  const double bytes = view.result.storage.total();
  row.insert(row.end(),
             {{view.mode().text},
              {view.lag(), view.demand.lag},
              time_cell(view.if_it_runs(view.result.peak_lag), view.plan.meets_target == false ? "late: " : ""),
              {cost::rounded_bytes(bytes), bytes},
              {names.warehouse(view.warehouse().value_or("?"))},
              {node.credits ? std::string(to_string(view.plan.basis)) : ""}});
  return row;
}

ListRow listed_task(const analysis::TaskView& view, const ShortNames& names, const ReportObjects::Node& node) {
  ListRow row = cost_cells(node.credits);
  row.insert(row.end(), {{view.when()},
                         {std::string(view.state())},
                         time_cell(view.result.spacing ? std::optional(view.result.peak_lag) : std::nullopt),
                         {names.warehouse(view.warehouse().value_or("serverless"))},
                         {place_text(node.defined_at)}});
  return row;
}

ListRow listed_stream(const analysis::StreamView& view, const ShortNames& names, const ReportObjects::Node& node) {
  std::vector<std::string> consumers;
  consumers.reserve(view.consumers.size());
  for (const catalog::Object* consumer : view.consumers) consumers.push_back(names(*consumer));
  const auto stale_after = view.stale_after_seconds();
  return {{view.source ? names(*view.source) : "?"},
          {consumers.empty() ? "nothing" : join(consumers, ", ")},
          {stale_after ? format_duration(*stale_after) : "not known", stale_after},
          {place_text(node.defined_at)}};
}

struct List {
  std::string_view id;
  std::string_view noun;
  std::vector<Column> columns;  // without the first column, which holds the names
  std::vector<std::pair<std::size_t, ListRow>> rows;
};

void write_list(JsonStream& data, const List& list) {
  const auto cell_json = [](const ListCell& cell) { return Json::array({cell.text, json_of(cell.number)}); };
  data.open({}, Json::object());
  data.add({{"id", list.id}, {"noun", list.noun}, {"columns", headings_json(list.columns)}});
  data.add_array("rows", list.rows, [&](const auto& row) {
    return object_of({{"node", row.first}, {"cells", array_of(row.second, cell_json)}});
  });
  data.close();
}

}  // namespace

void write_lists(JsonStream& data, const Report& report, const ReportObjects& objects) {
  const analysis::Analysis& analysis = report.plan.analysis;
  const Column credits{"Credits a month", true};
  const Column range{"Range", true};
  List tables{
      "tables",
      "dynamic table",
      {credits, range, {"Mode"}, {"Lag", true}, {"Peak lag", true}, {"Storage", true}, {"Warehouse"}, {"From"}}};
  List tasks{"tasks", "task", {credits, range, {"Runs"}, {"State"}, {"Staleness", true}, {"Warehouse"}, {"File"}}};
  List streams{"streams", "stream", {{"On"}, {"Consumed by"}, {"Stale after", true}, {"File"}}};
  List others{"others", "other object", {{"Kind"}, {"File"}}};
  for (std::size_t i = 0; i < objects.nodes.size(); ++i) {
    const GraphView::Node& node = report.graph.nodes[i];
    const ReportObjects::Node& shown = objects.nodes[i];
    if (node.table) {
      tables.rows.emplace_back(i, listed_table(TableView(analysis, *node.table), objects.names, shown));
    } else if (node.task) {
      tasks.rows.emplace_back(i, listed_task({analysis, *node.task}, objects.names, shown));
    } else if (node.object && node.object->stream) {
      streams.rows.emplace_back(i, listed_stream({analysis, *node.object}, objects.names, shown));
    } else {
      others.rows.emplace_back(
          i, ListRow{{std::string(node.is_source() ? "table" : node.kind)}, {place_text(shown.defined_at)}});
    }
  }
  data.open("lists", Json::array());
  for (const List* list : {&tables, &tasks, &streams, &others}) {
    if (!list->rows.empty()) write_list(data, *list);
  }
  data.close();
}

}  // namespace dtplan::render

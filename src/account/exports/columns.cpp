#include "account/exports/columns.h"

#include <algorithm>

namespace dtplan::account {
namespace {

using Names = std::vector<std::string_view>;

struct Shape {
  Kind kind;
  std::string_view id;
  std::string_view title;
  std::vector<Names> marks;  // any one of these sets of columns identifies the kind
  Names needs;
};

// The first match wins. A kind can be recognised by more than one column, so that a missing column can be reported.
const std::vector<Shape>& shapes() {
  static const std::vector<Shape> all = {
      {Kind::snapshot_note, "snapshot", "a snapshot", {{"DTPLAN_SNAPSHOT"}, {"DTPLAN_RESULT"}, {"DTPLAN_END"}}, {}},
      {Kind::columns, "columns", "COLUMNS", {{"COLUMN_NAME", "TABLE_NAME"}}, {}},
      {Kind::refresh_history,
       "refresh_history",
       "DYNAMIC_TABLE_REFRESH_HISTORY",
       {{"REFRESH_START_TIME"}, {"REFRESH_ACTION"}, {"COMPLETION_TARGET"}, {"STATE", "DATA_TIMESTAMP"}},
       {"NAME", "STATE", "DATA_TIMESTAMP"}},
      {Kind::table_graph, "table_graph", "DYNAMIC_TABLE_GRAPH_HISTORY", {{"INPUTS"}, {"ALTER_TRIGGER"}}, {"NAME"}},
      {Kind::table_states,
       "table_states",
       "DYNAMIC_TABLES()",
       {{"LATEST_DATA_TIMESTAMP"}, {"LAST_COMPLETED_REFRESH_STATE"}, {"MEAN_LAG_SEC"}},
       {"NAME"}},
      {Kind::dynamic_tables,
       "dynamic_tables",
       "SHOW DYNAMIC TABLES",
       {{"TARGET_LAG"}, {"REFRESH_MODE"}, {"SCHEDULING_STATE"}},
       {"NAME"}},
      {Kind::task_history,
       "task_history",
       "TASK_HISTORY",
       {{"SCHEDULED_TIME"}, {"COMPLETED_TIME"}, {"QUERY_START_TIME"}, {"STATE", "ERROR_MESSAGE"}},
       {"NAME", "STATE", "SCHEDULED_TIME"}},
      {Kind::streams,
       "streams",
       "SHOW STREAMS",
       {{"STALE"}, {"STALE_AFTER"}, {"BASE_TABLES"}, {"MODE", "TABLE_NAME"}},
       {"NAME"}},
      {Kind::tasks,
       "tasks",
       "SHOW TASKS",
       {{"SCHEDULE"}, {"PREDECESSORS"}, {"LAST_SUSPENDED_REASON"}},
       {"NAME", "STATE"}},
      {Kind::warehouses, "warehouses", "SHOW WAREHOUSES", {{"AUTO_SUSPEND"}, {"SIZE", "MAX_CLUSTER_COUNT"}}, {"NAME"}},
      {Kind::metering,
       "metering",
       "WAREHOUSE_METERING_HISTORY",
       {{"CREDITS_USED_COMPUTE"}, {"WAREHOUSE_NAME", "CREDITS_USED"}},
       {"WAREHOUSE_NAME", "START_TIME", "CREDITS_USED_COMPUTE"}},
      {Kind::table_changes,
       "table_changes",
       "TABLE_DML_HISTORY",
       {{"ROWS_ADDED"}, {"ROWS_UPDATED"}},
       {"NAME", "START_TIME", "ROWS_ADDED", "ROWS_REMOVED", "ROWS_UPDATED"}},
      {Kind::tables, "tables", "TABLES", {{"ROW_COUNT"}, {"TABLE_TYPE"}, {"ROWS", "KIND"}}, {"NAME", "ROW_COUNT"}},
  };
  return all;
}

const Shape& shape_of(Kind kind) { return *std::ranges::find(shapes(), kind, &Shape::kind); }

std::string_view as_show_calls_it(std::string_view column) {
  if (column == "TASK_NAME" || column == "STREAM_NAME") return "NAME";
  if (column == "TASK_SCHEMA" || column == "STREAM_SCHEMA" || column == "TABLE_SCHEMA") return "SCHEMA_NAME";
  if (column == "TASK_DATABASE" || column == "STREAM_CATALOG" || column == "TABLE_CATALOG") return "DATABASE_NAME";
  if (column == "STREAM_MODE") return "MODE";
  if (column == "CREATED") return "CREATED_ON";
  if (column == "LAST_COMMITTED") return "LAST_COMMITTED_ON";
  if (column == "LAST_SUSPENDED") return "LAST_SUSPENDED_ON";
  return column;
}

// Tells a header from data: a data row may hold a word such as SCHEDULE, but rarely next to one of these.
bool names_objects(const Layout& layout) {
  return std::ranges::any_of(Names{"NAME", "TABLE_NAME", "WAREHOUSE_NAME", "DATABASE_NAME", "QUALIFIED_NAME"},
                             [&](std::string_view column) { return layout.has(column); });
}

}  // namespace

std::string_view to_string(Kind kind) { return shape_of(kind).id; }
std::string_view title(Kind kind) { return shape_of(kind).title; }

std::optional<Kind> parse_kind(std::string_view text) {
  const auto shape = std::ranges::find(shapes(), text, &Shape::id);
  return shape == shapes().end() ? std::nullopt : std::optional(shape->kind);
}

std::optional<Layout> Layout::recognise(tabular::Columns columns) {
  Layout layout;
  for (const std::string& column : columns) layout.columns_.emplace_back(as_show_calls_it(column));
  const auto has_all = [&](const Names& names) {
    return std::ranges::all_of(names, [&](std::string_view name) { return layout.has(name); });
  };
  const auto shape =
      std::ranges::find_if(shapes(), [&](const Shape& s) { return std::ranges::any_of(s.marks, has_all); });
  if (shape == shapes().end() || (shape->kind != Kind::snapshot_note && !names_objects(layout))) return std::nullopt;
  layout.kind_ = shape->kind;
  if (layout.kind_ == Kind::tables || layout.kind_ == Kind::table_changes) {
    std::ranges::replace(layout.columns_, std::string("TABLE_NAME"), std::string("NAME"));
  }
  // SHOW TABLES calls the row count ROWS.
  if (layout.kind_ == Kind::tables && !layout.has("ROW_COUNT"))
    std::ranges::replace(layout.columns_, std::string("ROWS"), std::string("ROW_COUNT"));
  return layout;
}

std::optional<std::size_t> Layout::find(std::string_view column) const {
  return tabular::find_column(columns_, column);
}

std::optional<std::string_view> Layout::missing_column() const {
  for (const std::string_view column : shape_of(kind_).needs) {
    if (!has(column) && (column != "NAME" || !has("QUALIFIED_NAME"))) return column;
  }
  return std::nullopt;
}

bool Layout::may_be_view() const {
  if (kind_ == Kind::task_history) return !has("NEXT_SCHEDULED_TIME");
  if (kind_ == Kind::refresh_history) return !has("INPUTS_WITH_CHANGED_DATA");
  return kind_ == Kind::streams && !has("STALE");
}

}  // namespace dtplan::account

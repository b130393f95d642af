#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tabular/rows.h"

namespace dtplan::account {

// The query results that dtplan reads.
enum class Kind {
  task_history,
  tasks,
  streams,
  dynamic_tables,
  table_states,
  table_graph,
  refresh_history,
  warehouses,
  metering,
  tables,
  table_changes,
  columns,        // read with the project, not here
  snapshot_note,  // a row that `pull` writes to describe the other results
};

std::string_view to_string(Kind kind);  // "task_history"
std::optional<Kind> parse_kind(std::string_view text);
std::string_view title(Kind kind);  // as Snowflake names it: "SHOW TASKS"

// The positions of a result's columns. Look them up by the name that SHOW uses, even if a view calls them otherwise.
class Layout {
 public:
  Layout() = default;
  static std::optional<Layout> recognise(tabular::Columns columns);

  Kind kind() const { return kind_; }
  std::optional<std::size_t> find(std::string_view column) const;
  bool has(std::string_view column) const { return find(column).has_value(); }

  // The first required column that is missing, if any.
  std::optional<std::string_view> missing_column() const;

  // Whether the result may come from an ACCOUNT_USAGE view, whose data is delayed. True if the columns do not tell.
  bool may_be_view() const;

 private:
  Kind kind_ = Kind::snapshot_note;
  std::vector<std::string> columns_;
};

}  // namespace dtplan::account

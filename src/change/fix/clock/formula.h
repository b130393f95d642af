#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace dtplan::change {

// How to compute a column that reads the clock (CURRENT_DATE and the like) from columns that do not. Column names are
// in stored form.
struct Formula {
  struct Part {
    std::string text;
    bool is_column = false;
  };

  std::vector<Part> parts;
  bool needs_brackets = false;       // when used inside a larger expression
  bool is_bare_stamp = false;        // just the clock, perhaps cast: CURRENT_TIMESTAMP()::DATE
  std::vector<std::string> heading;  // the comment lines above the column
  std::string comment;               // the comment at the end of the column's line

  void append(std::string_view sql) { parts.push_back({std::string(sql)}); }
  void append_operand(const Formula& other);
  bool reads_columns() const;
  std::string text(const std::function<std::string(const std::string&)>& column) const;
};

// Where a query's unknown columns lie, as indexes into its known columns. In `SELECT a, t.*, b` with `t` undeclared,
// they lie between `a` and `b`.
struct UnknownRun {
  std::size_t first = 0;
  std::size_t last = 0;
};

// A query's columns after the clock is removed from it, and how to rebuild the original result.
struct LiftedColumns {
  std::vector<std::string> columns;  // the original known columns, in order
  std::optional<UnknownRun> unknown;
  std::map<std::string, Formula, std::less<>> deferred;  // removed columns, and how to compute them
  std::vector<std::string> helpers;                      // columns added only as inputs to those formulas
  std::optional<Formula> row_limit;                      // ORDER BY and LIMIT, if they were removed too

  bool changes_result() const { return !deferred.empty() || !helpers.empty() || row_limit; }
};

}  // namespace dtplan::change

#pragma once

#include "resolve/facts/facts.h"

namespace dtplan::resolve {

// The columns of tables and views from which a column's values are made.
std::vector<ColumnId> origins_of(const Tree& tree, ColumnId column);

// The values that reach the statement's result unchanged, from whatever depth.
FlatSet<ValueNumber> values_in_result(const Bound& bound);

// How a column is used. `value` feeds an output column; the other roles only affect which rows come out.
enum class Role : std::uint8_t { value, filter, join, group };

std::string_view to_string(Role role);

// The table columns and functions that one value, or a statement's set of rows, depends on.
struct Trail {
  struct Origin {
    const TableScan* table = nullptr;
    std::string_view column;  // may be one of the table's unknown columns
    Role role = Role::value;
  };

  // A function of the project, whose body may read tables of its own.
  struct Use {
    const catalog::Object* function = nullptr;
    std::string_view column;  // for a table function: which column of its result
    Role role = Role::value;
    Span span;
  };

  std::vector<Origin> origins;
  std::vector<Use> uses;
  std::vector<Label> gaps;  // where the lineage is lost, each with a clause that says why
};

// The lineage of one statement. It points into the tree.
struct Lineage {
  struct Value {
    std::string name;
    Trail trail;
  };

  // A query's result, or what one clause of DML writes.
  struct Output {
    Span span;
    std::vector<std::string_view> targets;  // the columns that DML names for the values
    std::vector<Value> values;
    std::size_t listed = 0;  // how many of `values` are listed; the others are among the unknown columns
    std::size_t placed = 0;  // how many of `values` have a known position: those before any unknown column
    bool open = false;
  };

  std::vector<Output> outputs;
  Trail rows;   // what decides which rows there are
  Trail reads;  // all of the above, and every column that is named or whose position matters

  std::vector<const TableScan*> tables;  // without the target of DML
  std::vector<const TableScan*> whole;   // tables whose unknown columns are read too, as by `*`
  const TableScan* passed = nullptr;     // the table whose unknown columns reach the result with their names unchanged
  std::vector<std::string_view> not_passed;

  std::vector<std::string_view> loose_names;  // names that could be a column of any of `tables`
  bool may_read_anything = false;             // a placeholder, for example, could read any column
};

Lineage find_lineage(const Bound& bound);

// What one INTO of a multi-table INSERT writes, and what decides its rows, given the lineage of the statement's query.
std::pair<Lineage::Output, Trail> route_lineage(const ast::Dml& insert, const ast::Route& route, const Lineage& query);

// What Snowflake calls a column of a result: an expression with no alias goes by its text.
std::string result_name(std::string_view name, Span span);

}  // namespace dtplan::resolve

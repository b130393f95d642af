#pragma once

#include <memory>
#include <variant>

#include "base/flat_containers.h"
#include "resolve/ids.h"
#include "resolve/relation.h"
#include "sql/ast/statement.h"

namespace dtplan::resolve {

using Expressions = std::vector<ExpressionId>;

// A column of one scan. Two scans of one table have different columns.
struct Column {
  std::string_view name;  // empty for an expression with no alias
  Span span;
  ScanId scan{};
  Presence presence = Presence::listed;

  // At most one of these three says where its values come from.
  std::optional<ExpressionId> value;
  ShortList<ColumnId, 2> inputs;  // passed on unchanged: from a CTE, or from each branch of a set operation
  const Relation::Column* stored = nullptr;

  bool has_unknown_inputs = false;    // some of its values come from a source that is not recorded above
  ExpressionId expressions_before{};  // the first expression that may read it
};

// A table, view or stream as a statement names it.
struct Reference {
  Name name;
  Span span;
  const catalog::Object* object = nullptr;    // null for an outside table
  const catalog::Object* namesake = nullptr;  // a project object with the same bare name, which may be meant
  Confidence match = Confidence::certain;
};

struct TableScan : Reference {
  std::shared_ptr<const Relation> relation;  // null when nothing is known of it
};

// A CTE where it is read, or a table under a list of new column names.
struct AliasScan {
  ScanId input{};
  std::span<const ast::Identifier> names;
  Span name;  // the CTE's name where it is read, or the alias
};

struct ValuesScan {
  Expressions cells;
};

struct FunctionScan {
  ExpressionId call{};
};

// PIVOT, SAMPLE, AT and the like.
struct OperatorScan {
  const ast::TableOperator* syntax = nullptr;
  ScanId input{};
  Expressions expressions;  // PIVOT's aggregate and key, or UNPIVOT's columns
  std::optional<ScanId> subquery;
};

// Rows whose columns dtplan does not know.
struct OpaqueScan {
  enum class Kind : std::uint8_t { dual, self, recursion, special };
  Kind kind = Kind::dual;
};

// One table of a FROM clause, by the name that qualifies its columns.
struct Source {
  const ast::TableReference* syntax = nullptr;  // null for the target of DML
  std::string_view alias;                       // empty when nothing names it
  Span span;                                    // of that name
  bool has_alias = false;                       // written out, rather than the table's own name
  bool padded = false;                          // an outer join may fill its columns with NULLs
  ScanId scan{};
};

struct Join {
  const ast::Join* syntax = nullptr;
  std::optional<ScanId> right;   // null for tables in brackets, whose own joins come just before this one
  std::uint32_t first_left = 0;  // these three index the sources
  std::uint32_t first_right = 0;
  std::uint32_t end_right = 0;
  Expressions conditions;  // ON, split at each AND
  Expressions shared;      // for each name of USING: the left column, then the right one
  std::optional<ExpressionId> match_condition;
};

struct From {
  std::vector<Source> sources;
  std::vector<Join> joins;  // bracketed joins first; each chain starts with an entry of kind `first`
  bool joins_on_names = false;
};

// Tables in brackets that have an alias or an operator.
struct JoinScan {
  From from;
};

struct SelectScan {
  const ast::Select* syntax = nullptr;
  From from;
  Expressions where;  // split at each AND
  Expressions group_by;
  Expressions having;
  Expressions qualify;
  Expressions hierarchy;
  Expressions order_by;
  Expressions missing_from_star;    // a `*`'s qualifier, EXCLUDE, REPLACE or RENAME names that match nothing
  ExpressionId first_expression{};  // [first, end) holds its expressions and those of its subqueries
  ExpressionId end_expression{};
};

// WITH, set operations, ORDER BY and LIMIT. A query of one branch gives that branch's own columns.
struct QueryScan {
  struct Cte {
    const ast::Cte* syntax = nullptr;
    ScanId query{};
    bool is_read = false;
  };

  const ast::Query* syntax = nullptr;
  std::vector<Cte> ctes;
  std::vector<ScanId> branches;
  Expressions order_by;  // empty for a single SELECT, whose keys are in SelectScan::order_by
};

// INSERT, UPDATE, DELETE or MERGE.
struct ModifyScan {
  // The columns that an INSERT or one clause of a MERGE writes, and their values.
  struct Write {
    Span span;
    Expressions columns;  // empty means all of the target's columns
    Expressions values;   // empty means the rows of `query`
  };

  const ast::Dml* syntax = nullptr;
  From from;  // its first source is the target
  std::optional<ScanId> query;
  Expressions conditions;
  std::vector<Write> writes;
};

// The scope of a function's or a policy's body, or of a frozen region.
struct ExpressionScan {
  From from;
  ExpressionId value{};
};

struct Scan {
  ScanId id{};
  Span span;
  std::vector<ColumnId> columns;   // those whose position is known, in order
  std::vector<ColumnId> unlisted;  // others that the query names, taken to be among the unknown columns
  bool open = false;               // it may have columns that dtplan cannot see
  bool rests_on_table = false;     // its columns come from a CREATE TABLE; the live table may differ
  std::variant<OpaqueScan, TableScan, AliasScan, ValuesScan, FunctionScan, OperatorScan, JoinScan, SelectScan,
               QueryScan, ModifyScan, ExpressionScan>
      node;

  template <typename Node, typename Self>
  auto* as(this Self& self) {
    return std::get_if<Node>(&self.node);
  }

  const From* from() const;  // null unless it has sources
};

}  // namespace dtplan::resolve

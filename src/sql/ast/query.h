#pragma once

#include "sql/ast/expression.h"

namespace dtplan::ast {

struct Join;

struct NamedTable {
  ObjectName name;
  bool boundary = false;  // wrapped in DYNAMIC_TABLE_REFRESH_BOUNDARY
};

struct DerivedTable {
  std::unique_ptr<Query> query;
};

struct TableFunction {
  Call call;
};

struct Values {
  std::vector<std::vector<Expression>> rows;
};

struct JoinTree {
  std::vector<Join> joins;  // the first is of kind `first`
};

// Read through special syntax rather than by name.
struct SpecialSource {
  enum class Kind { staged_files, directory, semantic_view };

  Kind kind = Kind::staged_files;
  Span keyword;
};

struct Alias {
  Identifier name;
  std::vector<Identifier> columns;
};

// AT or BEFORE.
struct Moment {
  std::string key;  // TIMESTAMP, OFFSET, STATEMENT or STREAM
  Expression value;
  Span span;
};

struct SelectItem {
  Expression value;
  std::optional<Identifier> alias;

  Span span() const { return alias ? cover(value.bracketed(), alias->span) : value.bracketed(); }
};

struct TableOperator {
  enum class Kind {
    time_travel,
    changes,
    sample,
    pivot,
    pivot_any,
    pivot_subquery,
    unpivot,
    match_recognize,
    resample
  };

  Kind kind = Kind::time_travel;
  Span keyword;
  std::vector<Expression> expressions;  // PIVOT's aggregate and key, or the columns that UNPIVOT lists
  std::vector<SelectItem> values;       // PIVOT's list
  Identifier value_column;              // UNPIVOT's, or the alias of PIVOT's aggregate
  Identifier name_column;
  std::unique_ptr<Query> query;  // a pivot's subquery
  std::unique_ptr<Moment> moment;

  bool keeps_columns() const { return kind <= Kind::sample; }
};

struct TableReference {
  Span span;
  Span lateral;
  std::variant<NamedTable, DerivedTable, TableFunction, Values, JoinTree, SpecialSource> source;
  std::vector<std::variant<Alias, TableOperator>> modifiers;  // as written
};

struct Join {
  enum class Kind { first, comma, inner, cross, left, right, full, asof };

  Kind kind = Kind::first;
  Span keyword;  // "LEFT OUTER JOIN"
  bool natural = false;
  TableReference table;
  std::unique_ptr<Expression> on;
  std::unique_ptr<Expression> match_condition;
  std::vector<Identifier> using_columns;

  bool is_outer() const { return kind == Kind::left || kind == Kind::right || kind == Kind::full; }
};

// One item of a GROUP BY that has grouping sets.
struct GroupingElement {
  enum class Kind { keys, rollup, cube, sets };
  Kind kind = Kind::keys;
  Span keyword;
  std::vector<std::size_t> keys;  // indices into GroupBy::keys: one for `a`, two for `(a, b)`
  std::vector<GroupingElement> parts;
};

struct GroupBy {
  Span keyword;
  Span span;
  bool all = false;
  std::vector<Expression> keys;           // those inside grouping sets too
  std::vector<GroupingElement> elements;  // none unless there is a ROLLUP, a CUBE or GROUPING SETS
};

struct RowLimit {
  Span span;  // from LIMIT, FETCH or TOP to the count
  std::optional<double> rows;
  bool unlimited = false;  // LIMIT NULL
};

struct Select {
  Span span;
  Span keyword;
  Span distinct;
  std::optional<RowLimit> top;
  std::vector<SelectItem> items;
  JoinTree from;
  Span connect_by;
  std::vector<Expression> hierarchy;  // the conditions of START WITH and CONNECT BY
  std::unique_ptr<Expression> where;
  std::optional<GroupBy> group_by;
  std::unique_ptr<Expression> having;
  std::unique_ptr<Expression> qualify;
};

// Branches are listed as written. INTERSECT binds tighter than the others.
struct Branch {
  enum class Operator { first, union_all, union_distinct, intersect, except };  // MINUS is EXCEPT

  Operator joined_by = Operator::first;
  Span keyword;
  bool by_name = false;
  std::variant<std::unique_ptr<Select>, std::unique_ptr<Query>> body;
};

struct Cte {
  Identifier name;
  std::vector<Identifier> columns;
  std::unique_ptr<Query> query;
};

struct Query {
  Span span;
  Span recursive;
  std::vector<Cte> ctes;
  std::vector<Branch> branches;
  Span order_keyword;
  std::vector<SortKey> order;
  std::optional<RowLimit> limit;
};

// Null for a query in brackets.
inline const Select* select_of(const Branch& branch) {
  const auto* select = std::get_if<std::unique_ptr<Select>>(&branch.body);
  return select ? select->get() : nullptr;
}

}  // namespace dtplan::ast

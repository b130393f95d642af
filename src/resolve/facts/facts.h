#pragma once

#include "catalog/index.h"
#include "model/operators.h"
#include "resolve/tree.h"

// Facts about a resolved tree. Each is computed by one pass, in its own file in this folder.
namespace dtplan::resolve {

// Stores one Fact for each expression and each column of a tree.
template <typename Fact>
struct Annotations {
  explicit Annotations(const Tree& tree) : of_expression(tree.expressions.size()), of_column(tree.columns.size()) {}

  ById<ExpressionId, Fact> of_expression;
  ById<ColumnId, Fact> of_column;

  auto& operator[](this auto& self, ExpressionId id) { return self.of_expression[id]; }
  auto& operator[](this auto& self, ColumnId id) { return self.of_column[id]; }
  auto& operator[](this auto& self, const Expression& expression) { return self.of_expression[expression.id]; }
};

// Two expressions of a block with the same number have the same value, however they are written. A SELECT's column has
// the number of its item.
enum class ValueNumber : std::uint32_t {};
Annotations<ValueNumber> number_values(const Tree& tree);

// The value number of a plain reference to the column.
inline ValueNumber number_of_name(ColumnId column) { return ValueNumber{std::to_underlying(column)}; }

// It also settles which overload of a function each call means, since that rests on the types of its arguments.
Annotations<Type> infer_types(Tree& tree, const catalog::Index& index);
Type arithmetic_type(ast::Operation::Arithmetic operation, const Type& left, const Type& right);

// The THEN and ELSE expressions of a CASE.
Expressions results_of(const Tree& tree, const Expression& choice);

// What an expression holds, at any depth and through aliases, but not inside a subquery.
struct Traits {
  Provenance provenance;
  bool reads_column : 1 = false;
  bool aggregated : 1 = false;
  bool windowed : 1 = false;
  bool outer_marked : 1 = false;  // has the (+) of an old-style outer join
  bool side_unknown : 1 = false;  // holds a name that could belong to any of several tables
  bool unseen : 1 = false;        // holds a placeholder or an unknown function, which could be an aggregate or a window
  int first_source = -1;          // the lowest and highest index of the FROM tables that it reads; -1 if none
  int last_source = -1;
};

// What one SELECT does besides reading and filtering.
struct Shape {
  Expressions windows;
  Expressions subqueries;
  std::optional<ExpressionId> first_aggregate;
  std::optional<ExpressionId> ranking;  // the window of QUALIFY <rank> = 1
  Expressions group_keys;               // with each position, alias and ALL replaced by its item
  bool groups = false;                  // it has GROUP BY, or an aggregate without one
  bool has_join = false;
};

ById<ScanId, Shape> find_shapes(const Tree& tree);
Annotations<Traits> find_traits(const Tree& tree, const ById<ScanId, Shape>& shapes,
                                const Annotations<ValueNumber>& values);
void find_group_keys(const Tree& tree, const Annotations<Traits>& traits, ById<ScanId, Shape>& shapes);

struct JoinFacts {
  const Join* join = nullptr;
  bool outer = false;         // by its keyword or by (+)
  bool expands_rows = false;  // its right side is a table function
  Expressions conditions;     // from ON, or for a comma join from WHERE

  Span keyword() const { return join->syntax->keyword; }

  bool is_linked_by(const Traits& condition) const {
    const auto right = static_cast<int>(join->first_right);
    return condition.first_source >= 0 && condition.first_source < right && condition.last_source >= right;
  }
};

std::vector<JoinFacts> find_joins(const Tree& tree, const Annotations<Traits>& traits, ById<ScanId, Shape>& shapes);

struct Keys {
  std::vector<ColumnId> unique;  // a unique key that Snowflake is documented to derive
  bool may_have_key = false;     // Snowflake might derive a key, but its documentation does not say
};

// One of the cost model's operators.
struct Step {
  model::Operator::Kind kind = model::Operator::Kind::constants;
  model::Operator::Children children;
  Span span;
  ScanId scan{};               // the scan that it belongs to
  std::uint32_t read = 0;      // for a scan: an index of Operators::reads
  bool is_boundary = false;    // a filter that stands for a refresh boundary
  bool is_incidental = false;  // AUTO does not count it: a subquery's join, or a window on repeated keys
  bool on_equality = false;    // for a join
  bool on_group_key = false;   // for a join: one side is grouped by just the keys that it is joined on
  bool ends_union = false;     // a distinct that stands for UNION
  double rows = -1;
  std::uint32_t times = 1;
  std::uint32_t ai_calls = 0;  // calls of AI functions per output row
};

struct Read : Reference {
  bool bare = false;     // reached with no refresh boundary in between
  bool wrapped = false;  // reached through one
};

// It holds no pointers into the tree, so it may outlive the tree.
struct Operators {
  std::vector<Step> steps;  // children first
  std::uint32_t root = 0;
  std::vector<Read> reads;

  // The step that has nothing but projections and filters between it and the result.
  std::uint32_t outermost() const;
};

enum class Nullability : std::uint8_t { nullable, never_null };

// A tree with its facts.
struct Bound {
  Bound(Tree made, const catalog::Index& index);
  Bound(const Bound&) = delete;
  Bound& operator=(const Bound&) = delete;

  Tree tree;
  Annotations<ValueNumber> values;
  Annotations<Type> types;
  ById<ScanId, Shape> shapes;
  Annotations<Traits> traits;
  std::vector<JoinFacts> joins;
  ById<ScanId, Keys> keys;
  Annotations<Nullability> nullability;  // in the rows that pass the block's WHERE
  Operators operators;

  const Scan& output() const { return tree[tree.root]; }
};

ById<ScanId, Keys> find_keys(const Bound& bound);
Annotations<Nullability> find_nullability(const Bound& bound);
Operators find_operators(const Bound& bound);

}  // namespace dtplan::resolve

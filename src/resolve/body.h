#pragma once

#include "knowledge/functions.h"
#include "model/operators.h"
#include "resolve/relation.h"

// The resolved form of one definition. Its nodes are listed by kind, at whatever depth they stand, and each knows its
// clause and what its names mean. Views and functions are not expanded: each has a Body of its own.
namespace dtplan::resolve {

enum class Clause : std::uint8_t { select_list, filter, group_by, join_condition, order_by, from, routine_body };

// What `[functions]` in the settings says of a function.
enum class Overrule : std::uint8_t { none, incremental, select_only, filter_only, full, forbidden };

struct Call {
  const ast::Call* syntax = nullptr;
  std::string name;
  Clause clause = Clause::select_list;
  std::optional<knowledge::FunctionClass> built_in;  // null when overruled, user-defined or unknown
  const catalog::Object* defined = nullptr;
  Overrule overrule = Overrule::none;
  bool yields_table = false;
  bool is_aggregate = false;  // and not over a window
  std::size_t block = 0;
  Value arguments;  // all of them together
  Value result;

  Span span() const { return syntax->function.span; }
  const ast::Routine* routine() const { return defined ? defined->definition->routine.get() : nullptr; }
  bool slides() const {
    const auto frame = syntax->window ? syntax->window->frame : std::nullopt;
    return frame && (frame->first == ast::Window::Bound::distance || frame->last == ast::Window::Bound::distance);
  }
  bool is(knowledge::FunctionClass function) const { return built_in == function; }
};

// An alias or position that stands for a select-only call outside the select list.
struct IndirectCall {
  std::size_t call = 0;
  Clause clause = Clause::filter;
};

struct Read {
  Name name;
  Span span;
  const catalog::Object* object = nullptr;    // null for an outside table
  const catalog::Object* namesake = nullptr;  // what an outside table could really be
  Confidence match = Confidence::certain;
  bool bare = false;     // reached with no refresh boundary in between
  bool wrapped = false;  // reached through one
};

// One of the conditions that AND joins.
struct Condition {
  const ast::Expression* syntax = nullptr;
  Value value;

  bool is(ast::Operation::Kind kind) const { return syntax->as(kind) != nullptr; }
  bool is_range() const {
    using enum ast::Operation::Kind;
    return is(less) || is(greater) || is(between);
  }
};

struct Join {
  const ast::Join* syntax = nullptr;
  bool outer = false;                 // by its keyword or by (+)
  std::vector<Condition> conditions;  // a comma's are taken from WHERE
  int first_right_table = 0;
  std::uint32_t step = 0;
  std::size_t block = 0;
  bool expands_rows = false;  // its right side is a table function

  bool links_both_sides(const Condition& condition) const {
    return condition.value.first_table >= 0 && condition.value.first_table < first_right_table &&
           condition.value.last_table >= first_right_table;
  }
};

// One SELECT.
struct Block {
  const ast::Select* syntax = nullptr;
  std::shared_ptr<const Relation> output;
  std::vector<Column> group_keys;
  bool has_join = false;
  std::optional<std::uint32_t> grouping_step;
  std::optional<std::uint32_t> distinct_step;
  std::optional<std::uint32_t> top_per_key_step;  // QUALIFY <rank> = 1
  std::vector<Column> top_per_key_columns;        // its PARTITION BY and ORDER BY
};

// A column whose use matters: for its type, its policy, or because the frozen region names it.
struct ColumnUse {
  std::string name;
  Span span;
  Value value;
  bool through_star = false;
};

struct Step {
  model::Operator::Kind kind = model::Operator::Kind::constants;
  model::Operator::Children children;
  Span span;
  std::uint32_t read = 0;      // for a scan
  bool is_boundary = false;    // a filter that stands for a refresh boundary
  bool is_incidental = false;  // a subquery's join, or a second window on the same keys: not counted by AUTO
  bool on_equality = false;    // for a join
  bool ends_union = false;     // a distinct that stands for UNION
  double rows = -1;
};

struct Body {
  std::shared_ptr<const Relation> output;
  std::vector<Step> steps;  // children first
  std::uint32_t root = 0;

  std::vector<const ast::Query*> queries;
  std::vector<Block> blocks;
  std::vector<const ast::TableReference*> references;
  std::vector<const ast::TableOperator*> table_operators;
  std::vector<const ast::Subquery*> subqueries;  // in expressions
  std::vector<const ast::Cast*> casts;
  std::vector<Read> reads;
  std::vector<Join> joins;
  std::vector<Call> calls;
  std::vector<IndirectCall> indirect_calls;
  std::vector<ColumnUse> column_uses;
  std::vector<ColumnUse> missing_columns;
  std::vector<Span> recursions;  // RECURSIVE, or the name of a CTE that reads itself without it
  std::vector<Span> sequence_values;
  std::vector<Span> session_variables;
  std::vector<Span> changes_of_self;
  bool expands_star = false;

  // Whether nothing but projections and filters lies between the step and the result.
  bool is_outermost(std::uint32_t step) const;
};

}  // namespace dtplan::resolve

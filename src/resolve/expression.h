#pragma once

#include <variant>

#include "catalog/object.h"
#include "knowledge/functions.h"
#include "resolve/ids.h"

namespace dtplan::resolve {

enum class Clause : std::uint8_t {
  select_list,
  from,
  join_condition,
  where,
  group_by,
  having,
  qualify,
  order_by,
  pivot,
  assignment,  // what DML writes
  routine_body,
};

// What `[functions]` in the settings says of a function.
enum class Overrule : std::uint8_t { none, incremental, select_only, filter_only, full, forbidden };

struct Constant {};

// A name, a position or one column of a `*`, bound to the column that it means.
struct ColumnRef {
  enum class Via : std::uint8_t { name, star, alias, position };  // alias and position refer to the select list

  ColumnId column{};
  Via via = Via::name;
  bool doubtful = false;     // unknown columns could give the name another meaning
  ScanId block{};            // the SELECT or DML that supplies it; an outer one for a correlated name
  std::uint32_t source = 0;  // among that block's sources, unless it is an item

  bool rests_on_table = false;  // bound to an alias, but a column added to the live table would win

  bool is_item() const { return via == Via::alias || via == Via::position; }
};

// A name or a position that could not be bound to exactly one column.
struct Unbound {
  enum class Why : std::uint8_t {
    missing,
    ambiguous,
    unknown,      // several tables have unknown columns
    placeholder,  // a template will fill it in
    pseudocolumn,
    alias_ahead,  // a select-list alias used before it is bound, as in ON
  };

  Why why = Why::unknown;
  bool rests_on_table = false;  // `why` comes from a CREATE TABLE; the live table may differ
  std::uint32_t qualifier_length = 0;
  std::string_view name;     // includes the qualifier if `why` is missing; empty for a position
  std::string_view nearest;  // the suggestion for a missing name

  std::string_view bare_name() const { return name.substr(qualifier_length); }
};

// A parameter of a function or a lambda, or a scripting or session variable.
struct Variable {
  bool of_session = false;
};

struct Call {
  enum class Role : std::uint8_t { scalar, aggregate, window, table };

  const ast::Call* syntax = nullptr;
  std::string_view name;
  const knowledge::Function* signature = nullptr;  // a built-in function's, even when it is overruled
  const catalog::Object* defined = nullptr;
  std::optional<knowledge::FunctionClass> built_in;  // null when overruled, user-defined or unknown
  Overrule overrule = Overrule::none;
  Role role = Role::scalar;
  bool has_namesake = false;   // it is unknown, but some schema of the project has a function of its name
  bool is_overloaded = false;  // it is not certain which of the project's overloads is meant

  Span span() const { return syntax->function.span; }
  const ast::Routine* routine() const { return defined ? defined->definition->routine.get() : nullptr; }
  bool is(knowledge::FunctionClass function) const { return built_in == function; }
  bool is_aggregate() const { return role == Role::aggregate; }
  bool yields_table() const { return role == Role::table; }
  bool is_unknown() const { return !signature && !defined; }
  bool varies() const;
  bool slides() const;
};

struct Operation {
  const ast::Operation* syntax = nullptr;
};

struct Cast {
  const ast::Cast* syntax = nullptr;
};

// In `x IN (SELECT ...)` or `x = ANY (SELECT ...)`, `x` is the expression's one operand.
struct Subquery {
  const ast::Subquery* syntax = nullptr;
  ScanId query{};
};

struct DatePart {
  std::string_view written;
};

struct SequenceValue {};
struct WholeRow {};  // the `*` of COUNT(*) or OBJECT_CONSTRUCT(*)
struct Lambda {};

struct Expression {
  ExpressionId id{};
  ScanId block{};  // the scan, usually a SELECT, that contains it
  Clause clause = Clause::select_list;
  Span span;
  const ast::Expression* syntax = nullptr;  // null for a column of USING, and for a table function
  std::uint32_t first_operand = 0;          // see Tree::operands
  std::uint32_t operand_count = 0;
  std::variant<Constant, ColumnRef, Unbound, Variable, Call, Operation, Cast, Subquery, DatePart, SequenceValue,
               WholeRow, Lambda>
      node;

  template <typename Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }

  bool is(ast::Operation::Kind kind) const { return as<Operation>() && as<Operation>()->syntax->kind == kind; }
  bool is_range() const {
    using enum ast::Operation::Kind;
    return is(less) || is(less_or_equal) || is(greater) || is(greater_or_equal) || is(between);
  }

  bool is_name() const { return as<ColumnRef>() || as<Unbound>(); }
};

}  // namespace dtplan::resolve

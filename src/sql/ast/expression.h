#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/overloaded.h"
#include "base/source.h"

// Names in the tree are folded: upper case unless they were quoted. What is large and often absent is held by a
// pointer, because the trees are a third of a large project's memory.
namespace dtplan::ast {

struct Expression;
struct Query;

struct Identifier {
  std::string name;
  Span span;
};

// Literals and session variables joined by ||, as IDENTIFIER() and SET take them.
struct TextPiece {
  std::string text;
  bool is_variable = false;
};
using Text = std::vector<TextPiece>;

struct ObjectName {
  std::vector<std::string> parts;  // empty when the name is computed, as in IDENTIFIER($name)
  Text computed;                   // in that case, the argument of IDENTIFIER(); empty if it is too complex
  Span span;
};

struct DataType {
  std::string name;                   // TIMESTAMP WITH TIME ZONE is stored as TIMESTAMP_TZ
  std::optional<std::uint32_t> size;  // the first number in brackets
  std::uint32_t scale = 0;            // the second
  bool structured = false;            // OBJECT(...), ARRAY(...) or MAP(...)
  Span span;
};

struct Literal {
  // `other` is of a type that dtplan does not tell apart. `folded` stands for the rest of a very long list of
  // constants.
  enum class Kind { number, string, boolean, null, date, time, timestamp, interval, binary, other, folded };
  Kind kind = Kind::null;
  std::string value;  // a string's content, without escapes
};

struct Column {
  std::vector<std::string> qualifier;
  std::string name;  // "$1" for a position
};

struct Variable {
  std::string name;
  bool of_session = false;  // $name, rather than :name or ?
};

struct Star {
  std::vector<std::string> qualifier;
  std::unique_ptr<std::string> pattern;  // ILIKE
  std::vector<Identifier> excluded;
  std::vector<Identifier> replaced;
  std::vector<Expression> replacements;  // one for each of `replaced`
  std::vector<std::pair<Identifier, Identifier>> renamed;
};

struct SortKey;

struct Window {
  enum class Bound { unbounded, current_row, distance };
  struct Frame {
    Bound first = Bound::unbounded;
    Bound last = Bound::current_row;
  };
  std::vector<Expression> partition;
  std::vector<SortKey> order;
  std::optional<Frame> frame;
};

struct Call {
  ObjectName function;
  std::vector<Expression> arguments;
  std::vector<Identifier> argument_names;  // one for each argument, if any has a name
  std::vector<SortKey> within_group;
  std::unique_ptr<Window> window;
  bool distinct = false;
  bool has_from = false;  // between its arguments, as in EXTRACT(year FROM d)
};

// A chain of operators with the same precedence, such as `a + b - c`, is one operation. That keeps trees shallow.
struct Operation {
  enum class Kind : std::uint8_t {
    conjunction,
    disjunction,
    negation,
    equal,
    not_equal,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    distinct_from,
    between,
    in_list,  // the subject, then the items
    like,     // the subject, the pattern and perhaps the escape
    ilike,
    regexp,
    is_null,
    is_true,
    is_false,
    sum,
    product,
    concatenation,
    minus,
    plus,
    prior,
    spread,
    searched_case,  // conditions and results in turn, then perhaps the ELSE
    simple_case,    // the subject, then likewise
    tuple,
    array,
    object,      // keys and values in turn; a `*` stands alone
    element,     // the whole, then each step of the path as a value
    collate,     // the text and the collation
    outer_mark,  // (+)
  };
  enum class Arithmetic : char { add, subtract, multiply, divide, modulo, concatenate };
  enum class Quantifier : std::uint8_t { none, any, all };  // of LIKE

  Kind kind = Kind::tuple;
  bool negated = false;  // NOT IN, IS NOT NULL and the like
  Quantifier quantifier = Quantifier::none;
  std::vector<Expression> operands;
  std::vector<Arithmetic> arithmetic;  // between the operands of a sum, a product or a concatenation
};

struct Cast {
  std::unique_ptr<Expression> operand;
  DataType type;
  bool is_try = false;
};

struct Subquery {
  enum class Kind : std::uint8_t { scalar, exists, in, any, all };
  Kind kind = Kind::scalar;
  Operation::Kind comparison = Operation::Kind::equal;  // before ANY or ALL
  bool negated = false;                                 // NOT IN
  bool is_row = false;                                  // scalar, but compared with a tuple or passed as a table
  Span keyword;                                         // SELECT, EXISTS, IN, ANY or ALL
  std::unique_ptr<Query> query;
  std::unique_ptr<Expression> subject;  // what IN or a comparison tests
};

struct Lambda {
  std::vector<std::string> parameters;
  std::unique_ptr<Expression> body;
};

// Holds a large node by pointer. Stored in place, it would double the size of every Expression.
template <typename Node>
struct Boxed {
  Boxed(Node given) : held(std::make_unique<Node>(std::move(given))) {}  // NOLINT(*-explicit-*): it stands for a Node

  std::unique_ptr<Node> held;
};

struct Expression {
  Span span;
  std::variant<Literal, Column, Variable, Boxed<Star>, Boxed<Call>, Operation, Boxed<Cast>, Subquery, Lambda> node;
  std::uint32_t opening = 0;  // how many bytes the brackets round it add before the span, and after it
  std::uint32_t closing = 0;

  Span bracketed() const { return {span.file, span.begin - opening, span.end + closing}; }

  template <typename Node, typename Self>
  auto* as(this Self& self) {
    if constexpr (std::same_as<Node, Star> || std::same_as<Node, Call> || std::same_as<Node, Cast>) {
      const auto* box = std::get_if<Boxed<Node>>(&self.node);
      return static_cast<std::conditional_t<std::is_const_v<Self>, const Node, Node>*>(box ? box->held.get() : nullptr);
    } else {
      return std::get_if<Node>(&self.node);
    }
  }

  // Calls `visitor` with the node, out of its box.
  template <typename Visitor>
  decltype(auto) visit(const Visitor& visitor) const {
    return std::visit(
        Overloaded{[&]<typename Node>(const Boxed<Node>& box) { return visitor(std::as_const(*box.held)); },
                   [&](const auto& plain) { return visitor(plain); }},
        node);
  }

  const Operation* as(Operation::Kind kind) const {
    const auto* operation = std::get_if<Operation>(&node);
    return operation && operation->kind == kind ? operation : nullptr;
  }
};

struct SortKey {
  enum class Nulls : std::uint8_t { by_default, first, last };
  Expression value;
  bool descending = false;
  Nulls nulls = Nulls::by_default;
};

bool is_comparison(Operation::Kind kind);
std::string_view to_string(Operation::Arithmetic arithmetic);
std::string to_string(const Operation& operation);  // its operators alone: "NOT IN"

// The conditions that AND joins, at any depth of brackets, or else the condition itself.
std::vector<const Expression*> conjuncts_of(const Expression& condition);

std::optional<std::size_t> whole_number(const Expression& expression);

// A placeholder that is the whole expression, so that it may stand for any SQL.
bool is_loose_placeholder(const Expression& expression);

}  // namespace dtplan::ast

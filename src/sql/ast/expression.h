#pragma once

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
  std::vector<std::string> parts;  // empty when only replaying the script can tell
  Text computed;                   // then: what IDENTIFIER() was given; empty if that is beyond telling too
  Span span;
};

struct DataType {
  std::string name;
  bool structured = false;  // OBJECT(...), ARRAY(...) or MAP(...)
  Span span;
};

struct Literal {
  enum class Kind { number, string, boolean, null, typed };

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

struct Window {
  enum class Bound { unbounded, current_row, distance };
  struct Frame {
    Bound first = Bound::unbounded;
    Bound last = Bound::current_row;
  };

  std::vector<Expression> partition;
  std::vector<Expression> order;
  std::optional<Frame> frame;
};

struct Call {
  ObjectName function;
  std::vector<Expression> arguments;
  std::vector<Expression> within_group;
  std::unique_ptr<Window> window;
  bool distinct = false;
};

struct Operation {
  enum class Kind {
    conjunction,
    disjunction,
    negation,
    equal,
    not_equal,
    less,  // or equal, as with `greater`
    greater,
    not_distinct,
    between,
    test,  // IS, LIKE, IN with a list, IS DISTINCT FROM
    sum,   // a subtracted operand is wrapped in `minus`
    minus,
    product,
    concatenation,
    choice,  // CASE
    tuple,
    collection,  // an array or object literal
    element,     // a path or an index
    outer_mark,  // (+)
    other,
  };

  Kind kind = Kind::other;
  std::vector<Expression> operands;
  std::string spelling;  // tells operations of one kind apart: "<=", ":a.b"
};

struct Cast {
  std::unique_ptr<Expression> operand;
  DataType type;
};

struct Subquery {
  enum class Kind { scalar, exists, in, quantified };

  Kind kind = Kind::scalar;
  Span keyword;  // SELECT, EXISTS, IN, ANY or ALL
  std::unique_ptr<Query> query;
  std::unique_ptr<Expression> subject;  // what IN or a comparison tests
  bool negated = false;                 // NOT IN
};

struct Lambda {
  std::vector<std::string> parameters;
  std::unique_ptr<Expression> body;
};

// A node that would double the size of every expression if it were held in place.
template <typename Node>
struct Boxed {
  Boxed(Node given) : held(std::make_unique<Node>(std::move(given))) {}  // NOLINT(*-explicit-*): it stands for a Node

  std::unique_ptr<Node> held;
};

struct Expression {
  Span span;
  std::variant<Literal, Column, Variable, Boxed<Star>, Boxed<Call>, Operation, Cast, Subquery, Lambda> node;

  template <typename Node, typename Self>
  auto* as(this Self& self) {
    if constexpr (std::same_as<Node, Star> || std::same_as<Node, Call>) {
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

}  // namespace dtplan::ast

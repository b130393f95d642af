#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/mapped_text.h"
#include "jinja/value.h"

namespace dtplan::jinja {

// Offsets in a template's source.
struct Extent {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Expression {
  enum class Kind {
    literal,      // value
    variable,     // name
    list,         // items
    tuple,        // items
    dict,         // key, value, key, value...
    attribute,    // owner; name
    item,         // owner, key
    slice,        // owner, start, stop, step
    call,         // callee, arguments...
    filter,       // input, arguments...; name
    test,         // input, arguments...; name
    unary,        // operand; name is "-", "+" or "not"
    binary,       // left, right; name is the operator
    logical,      // left, right; name is "and" or "or"
    conditional,  // condition, then, perhaps otherwise
    keyword,      // an argument: value; name is the parameter's, "*" or "**"
    piped,        // the body of a `filter` or `set` block, as the input of its filters
  };

  Kind kind = Kind::literal;
  Extent extent;
  std::string name;
  Value value;
  std::vector<Expression> operands;
  int height = 1;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind {
    text,
    output,       // expression
    evaluate,     // expression: `do`
    choice,       // a condition for each block, except an `else`
    loop,         // target, items, perhaps a condition; body, perhaps `else`
    assign,       // target, value; with a block, the value is computed from its output
    filter,       // filters; body
    scope,        // target, value, target, value...; body: `with` and `block`
    macro,        // parameters, each a variable or a keyword with its default; body; name
    call,         // the caller's parameters, then the call; body
    include,      // file; name is "missing" under `ignore missing`
    import,       // file; name
    import_from,  // file, then a keyword for each name, whose operand is the alias
    leave,        // name is "break" or "continue"
  };

  Kind kind = Kind::text;
  Extent extent;  // with its end tag
  std::string name;
  std::vector<Expression> expressions;
  std::vector<Block> blocks;
};

// Parsed once, and then safe to render on many threads.
struct Template {
  MappedText source;
  Block body;

  Span span(Extent extent) const { return source.span(extent.begin, extent.end); }
  std::string_view text(Extent extent) const { return source.text().substr(extent.begin, extent.end - extent.begin); }
};

// Both throw Error. The second reads what would stand between `{{` and `}}`.
Template parse_template(MappedText source);
Template parse_expression(MappedText source);

}  // namespace dtplan::jinja

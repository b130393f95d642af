#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "jinja/value.h"

// The syntax tree of HCL, Terraform's language. It reuses jinja::Value, which already has source positions and unknown
// (opaque) values. The comment on each kind lists its `operands`, and what `name` or `value` holds.
namespace dtplan::project::terraform {

struct Expression {
  enum class Kind {
    literal,        // value
    variable,       // name
    text,           // parts to join
    text_choice,    // condition, then, otherwise: %{ if }
    list,           // items
    map,            // key, value, key, value...
    index,          // owner, key: `a.b` too
    splat,          // owner, what to take from each item, which is the variable "*"
    call,           // arguments; name, which ends in "..." when the last argument is spread
    unary,          // operand; name is the operator
    binary,         // left, right; name is the operator
    conditional,    // condition, then, otherwise
    comprehension,  // key name, value name, items, condition, result, perhaps its key; name is "[", "{", "..." or
                    // "text"
  };

  Kind kind = Kind::literal;
  Span span;
  std::string name;
  jinja::Value value;
  std::vector<Expression> operands;
  int height = 1;
};

struct Attribute {
  std::string name;
  Span span;  // with its value
  Expression value;
};

struct Block {
  std::string type;
  std::vector<std::string> labels;
  Span span;  // of the type and the labels
  std::vector<Attribute> attributes;
  std::vector<Block> blocks;

  const Attribute* attribute(std::string_view name) const;
};

// Throws BrokenDocument, and leaves in `into` the blocks that came before the fault.
void parse_hcl(const SourceFile& file, Block& into);

// A file for templatefile(). Throws BrokenDocument.
Expression parse_hcl_template(const SourceFile& file);

}  // namespace dtplan::project::terraform

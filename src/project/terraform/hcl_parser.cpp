#include "project/terraform/hcl_parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/decimal.h"
#include "base/limits.h"
#include "base/text.h"
#include "project/documents/document.h"
#include "project/sql_text.h"

namespace dtplan::project::terraform {
namespace {

constexpr std::array<std::array<std::string_view, 4>, 6> operator_levels = {
    {{"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}}};

bool is_name_part(char c) { return is_word_part(c) || c == '-' || static_cast<unsigned char>(c) >= 0x80; }

}  // namespace

const Attribute* Block::attribute(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

void parse_hcl(const SourceFile& file, Block& into) { HclParser(file).body(into, true); }
Expression parse_hcl_template(const SourceFile& file) { return HclParser(file).whole_template(); }

HclParser::Nested::Nested(HclParser& parser, bool lines_end)
    : parser_(parser), outer_lines_end_(std::exchange(parser.lines_end_, lines_end)) {
  if (++parser.depth_ > 2 * limits::nesting)
    parser.fail(fmt("it nests deeper than the limit of {} levels", limits::nesting));
}

HclParser::Nested::~Nested() {
  --parser_.depth_;
  parser_.lines_end_ = outer_lines_end_;
}

Span HclParser::span(std::size_t begin, std::size_t end) const {
  return {&file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(std::min(end, text_.size()))};
}

void HclParser::fail(const std::string& cause) const { throw BrokenDocument(cause, span(at_, at_ + 1)); }

void HclParser::skip(bool past_lines) {
  while (at_ < text_.size()) {
    if (at("#") || at("//")) {
      at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
    } else if (at("/*")) {
      if (text_.find("*/", at_ + 2) == text_.npos) fail("this comment is not closed");
      at_ = text_.find("*/", at_ + 2) + 2;
    } else if (at(" ") || at("\t") || (past_lines && is_space(text_[at_]))) {
      ++at_;
    } else {
      return;
    }
  }
}

bool HclParser::accept(std::string_view symbol) {
  const std::size_t before = at_;
  skip(!lines_end_);
  const bool found = at(symbol);
  at_ = found ? at_ + symbol.size() : before;
  return found;
}

bool HclParser::accept_word(std::string_view word) {
  const std::size_t before = at_;
  if (accept(word) && at_ < text_.size() && !is_name_part(text_[at_])) return true;
  at_ = before;
  return false;
}

void HclParser::expect(std::string_view symbol) {
  skip(!lines_end_);
  if (!accept(symbol)) fail(fmt("expected `{}`", symbol));
}

std::string HclParser::identifier() {
  skip(!lines_end_);
  const std::size_t begin = at_;
  while (at_ < text_.size() && is_name_part(text_[at_])) ++at_;
  if (at_ == begin) fail("expected a name");
  return std::string(text_.substr(begin, at_ - begin));
}

Expression HclParser::node(Kind kind, std::size_t begin, std::string name, std::vector<Expression> parts) const {
  Expression result{.kind = kind, .span = span(begin, at_), .name = std::move(name), .operands = std::move(parts)};
  for (const Expression& part : result.operands) result.height = std::max(result.height, part.height + 1);
  if (result.height > limits::nesting + 1) fail(fmt("it nests deeper than the limit of {} levels", limits::nesting));
  return result;
}

Expression HclParser::literal(std::size_t begin, jinja::Value value) const {
  return {.span = span(begin, at_), .value = std::move(value)};
}

void HclParser::body(Block& block, bool outermost) {
  const Nested nested(*this, true);
  for (skip(true); outermost ? at_ < text_.size() : !accept("}"); skip(true)) {
    if (at_ == text_.size()) throw BrokenDocument("this block has no `}`", block.span);
    const std::size_t begin = at_;
    std::string name = identifier();
    if (accept("=")) {
      Expression value = expression();
      block.attributes.push_back({std::move(name), span(begin, at_), std::move(value)});
      continue;
    }
    Block inner{.type = std::move(name), .span = span(begin, at_)};
    while (!accept("{")) {
      skip(false);
      if (!at("\"") && word_at(text_, at_).empty()) fail("expected `=` or `{`");
      inner.labels.push_back(at("\"") ? quoted().value.text() : identifier());
      inner.span = span(begin, at_);
    }
    body(inner, false);
    block.blocks.push_back(std::move(inner));
  }
}

Expression HclParser::expression() {
  const Nested nested(*this, lines_end_);
  Expression condition = binary(0);
  if (!accept("?")) return condition;
  const std::size_t begin = condition.span.begin;
  auto parts = operands(std::move(condition), expression());
  expect(":");
  parts.push_back(expression());
  return node(Kind::conditional, begin, {}, std::move(parts));
}

Expression HclParser::binary(std::size_t level) {
  skip(!lines_end_);
  const std::size_t begin = at_;
  if (level == operator_levels.size()) {
    if (!accept("!") && !accept("-")) return postfix(primary());
    const Nested nested(*this, lines_end_);
    return node(Kind::unary, begin, std::string(1, text_[begin]), operands(binary(level)));
  }
  Expression left = binary(level + 1);
  while (true) {
    const auto& symbols = operator_levels[level];
    const auto* found = std::ranges::find_if(symbols, [&](auto symbol) { return !symbol.empty() && accept(symbol); });
    if (found == symbols.end()) return left;
    left = node(Kind::binary, begin, std::string(*found), operands(std::move(left), binary(level + 1)));
  }
}

Expression HclParser::postfix(Expression owner) {
  for (const std::size_t begin = owner.span.begin;;) {
    if (accept("[*]") || accept(".*")) {
      const Nested nested(*this, lines_end_);
      return node(Kind::splat, begin, {}, operands(std::move(owner), postfix(node(Kind::variable, at_, "*", {}))));
    }
    Expression key;
    if (!at("...") && accept(".")) {
      const std::size_t start = at_;
      key = literal(start, identifier());
    } else if (accept("[")) {
      const Nested nested(*this, false);
      key = expression();
      expect("]");
    } else {
      return owner;
    }
    owner = node(Kind::index, begin, {}, operands(std::move(owner), std::move(key)));
  }
}

Expression HclParser::primary() {
  const std::size_t begin = at_;
  if (at("\"")) return quoted();
  if (at("<<")) return heredoc();
  if (accept("(") || accept("[") || accept("{")) return bracketed(text_[begin]);
  if (word_at(text_, at_).empty()) fail("expected a value");
  if (is_digit(text_[at_])) {
    double number = 0;
    at_ = static_cast<std::size_t>(read_double(text_.substr(at_), number).ptr - text_.data());
    const bool whole = number < 9e18 && number == static_cast<double>(static_cast<std::int64_t>(number));
    return literal(begin, whole ? jinja::Value(static_cast<std::int64_t>(number)) : jinja::Value(number));
  }
  std::string name = identifier();
  while (at("::") && accept("::")) name += "::" + identifier();
  if (name == "true" || name == "false") return literal(begin, name == "true");
  if (name == "null") return literal(begin, {});
  return accept("(") ? call(begin, std::move(name)) : node(Kind::variable, begin, std::move(name), {});
}

Expression HclParser::call(std::size_t begin, std::string name) {
  const Nested nested(*this, false);
  std::vector<Expression> arguments;
  while (!accept(")")) {
    arguments.push_back(expression());
    if (accept("...")) name += "...";
    if (accept(",")) continue;
    expect(")");
    break;
  }
  return node(Kind::call, begin, std::move(name), std::move(arguments));
}

std::vector<Expression> HclParser::loop_header() {
  Expression key = literal(at_, "");
  Expression value = literal(at_, identifier());
  if (accept(",")) key = std::exchange(value, literal(at_, identifier()));
  expect("in");
  return operands(std::move(key), std::move(value), expression(), literal(at_, true));
}

Expression HclParser::bracketed(char open) {
  const std::size_t begin = at_ - 1;
  const Nested nested(*this, false);
  const std::string_view close = open == '(' ? ")" : open == '[' ? "]" : "}";
  if (open == '(') {
    Expression inner = expression();
    expect(close);
    return node(Kind::unary, begin, "(", operands(std::move(inner)));
  }
  if (accept_word("for")) {
    auto parts = loop_header();
    expect(":");
    parts.push_back(expression());
    if (open == '{') {
      expect("=>");
      parts.insert(parts.end() - 1, expression());
    }
    const std::string shape = accept("...") ? "..." : std::string(1, open);
    if (accept_word("if")) parts[3] = expression();
    expect(close);
    return node(Kind::comprehension, begin, shape, std::move(parts));
  }
  std::vector<Expression> items;
  lines_end_ = open == '{';
  for (skip(true); !accept(close); skip(true)) {
    items.push_back(expression());
    if (open == '{') {
      if (items.back().kind == Kind::variable) items.back() = literal(at_, items.back().name);
      if (!accept(":")) expect("=");
      items.push_back(expression());
    }
    accept(",");
  }
  return node(open == '{' ? Kind::map : Kind::list, begin, {}, std::move(items));
}

}  // namespace dtplan::project::terraform

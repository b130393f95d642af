#include "jinja/expression_parser.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/decimal.h"
#include "base/limits.h"
#include "base/text.h"
#include "jinja/error.h"

namespace dtplan::jinja {
namespace {

using Kind = Expression::Kind;

// From the loosest to the tightest. All group to the left, as in Jinja, where even `**` does.
constexpr std::array<std::array<std::string_view, 4>, 4> arithmetic_levels = {
    {{"+", "-"}, {"~"}, {"*", "/", "//", "%"}, {"**"}}};
constexpr std::array<std::string_view, 7> comparisons = {"==", "!=", "<", "<=", ">", ">=", "in"};

Value number_value(std::string digits) {
  std::erase(digits, '_');
  const char* end = digits.data() + digits.size();
  std::int64_t whole = 0;
  const auto parsed = std::from_chars(digits.data(), end, whole);
  if (parsed.ptr == end && parsed.ec == std::errc()) return whole;
  double real = 0;
  read_double(digits, real);
  return real;
}

[[noreturn]] void too_deep(Span span) {
  throw Error(fmt("nested deeper than the limit of {} levels", limits::nesting), Error::Kind::limit, span);
}

}  // namespace

ExpressionParser::Nested::Nested(ExpressionParser& parser) : parser_(parser) {
  if (++parser.depth_ > limits::nesting + 1) too_deep(parser.source_.span(parser.peek().begin, parser.peek().end));
}

const Token& ExpressionParser::next() {
  const Token& token = peek();
  at_ = std::min(at_ + 1, tokens_.size());
  return token;
}

std::string_view ExpressionParser::spelling(const Token& token) const {
  return source_.text().substr(token.begin, token.end - token.begin);
}

bool ExpressionParser::at(std::string_view word, std::size_t ahead) const {
  const Token& token = peek(ahead);
  return (token.kind == Token::Kind::name || token.kind == Token::Kind::symbol) && spelling(token) == word;
}

bool ExpressionParser::accept(std::string_view word) {
  if (!at(word)) return false;
  next();
  return true;
}

void ExpressionParser::expect(std::string_view word) {
  if (!accept(word)) expected(fmt("`{}`", word));
}

void ExpressionParser::expect(Token::Kind kind, std::string_view description) {
  if (peek().kind != kind) expected(description);
  next();
}

std::string ExpressionParser::name() {
  if (peek().kind != Token::Kind::name) expected("a name");
  return std::string(spelling(next()));
}

void ExpressionParser::fail(const std::string& message, Extent extent) const {
  throw Error(message, Error::Kind::broken, source_.span(extent.begin, extent.end));
}

void ExpressionParser::expected(std::string_view description) const {
  const Token& token = peek();
  const std::string found = token.kind == Token::Kind::end      ? "the end"
                            : token.kind == Token::Kind::string ? "a string"
                                                                : fmt("`{}`", spelling(token));
  fail(fmt("expected {}, found {}", description, found), {token.begin, token.end});
}

Expression ExpressionParser::node(Kind kind, std::uint32_t begin, std::string name,
                                  std::vector<Expression> operands) const {
  Expression result{
      .kind = kind, .extent = {begin, last_end()}, .name = std::move(name), .operands = std::move(operands)};
  for (const Expression& operand : result.operands) result.height = std::max(result.height, operand.height + 1);
  if (result.height > limits::nesting + 1) too_deep(source_.span(begin, last_end()));
  return result;
}

Expression ExpressionParser::expression() {
  const Nested nested(*this);
  const auto begin = peek().begin;
  Expression result = logical("or");
  while (accept("if")) {
    auto parts = operands(logical("or"), std::move(result));
    if (accept("else")) parts.push_back(expression());
    result = node(Kind::conditional, begin, {}, std::move(parts));
  }
  return result;
}

Expression ExpressionParser::tuple(bool with_conditional) {
  const auto begin = peek().begin;
  const auto item = [&] { return with_conditional ? expression() : logical("or"); };
  Expression first = item();
  if (!at(",")) return first;
  auto items = operands(std::move(first));
  while (accept(",") && peek().kind != Token::Kind::close && !at(")")) items.push_back(item());
  return node(Kind::tuple, begin, {}, std::move(items));
}

Expression ExpressionParser::variable() {
  const auto begin = peek().begin;
  return node(Kind::variable, begin, name(), {});
}

Expression ExpressionParser::target() {
  const Nested nested(*this);
  const auto begin = peek().begin;
  std::vector<Expression> items;
  do {
    const bool bracket = accept("(");
    items.push_back(bracket ? target() : variable());
    if (bracket) expect(")");
    if (accept(".")) items.back() = node(Kind::attribute, begin, name(), operands(std::move(items.back())));
  } while (accept(","));
  return items.size() == 1 ? std::move(items.front()) : node(Kind::tuple, begin, {}, std::move(items));
}

Expression ExpressionParser::logical(std::string_view word) {
  const auto begin = peek().begin;
  const auto operand = [&] { return word == "or" ? logical("and") : negation(); };
  Expression left = operand();
  while (accept(word)) left = node(Kind::logical, begin, std::string(word), operands(std::move(left), operand()));
  return left;
}

Expression ExpressionParser::negation() {
  const auto begin = peek().begin;
  if (!accept("not")) return comparison();
  const Nested nested(*this);
  return node(Kind::unary, begin, "not", operands(negation()));
}

Expression ExpressionParser::comparison() {
  const auto begin = peek().begin;
  Expression left = arithmetic(0);
  std::optional<Expression> chain;  // a < b < c is a < b and b < c
  const auto more = [&] {
    return (at("not") && at("in", 1)) || std::ranges::any_of(comparisons, [&](auto word) { return at(word); });
  };
  while (more()) {
    std::string operation = accept("not") ? "not " : "";
    operation += spelling(next());
    const int chains_before = chains_;
    Expression right = arithmetic(0);
    // In `a < b < c`, `b` is copied. If `b` could hold a chain too, the tree would double at each level of nesting.
    if (more() && chains_++ != chains_before)
      fail("a chain of comparisons in the middle of another is not supported", right.extent);
    Expression following = more() ? right : Expression();
    Expression link = node(Kind::binary, begin, operation, operands(std::move(left), std::move(right)));
    chain = chain ? node(Kind::logical, begin, "and", operands(std::move(*chain), std::move(link))) : std::move(link);
    left = std::move(following);
  }
  return chain ? std::move(*chain) : std::move(left);
}

Expression ExpressionParser::arithmetic(std::size_t level) {
  if (level == arithmetic_levels.size()) return unary(true);
  const auto begin = peek().begin;
  Expression left = arithmetic(level + 1);
  while (peek().kind == Token::Kind::symbol && std::ranges::contains(arithmetic_levels[level], spelling(peek()))) {
    const std::string operation(spelling(next()));
    left = node(Kind::binary, begin, operation, operands(std::move(left), arithmetic(level + 1)));
  }
  return left;
}

Expression ExpressionParser::unary(bool with_filters) {
  const auto begin = peek().begin;
  Expression result;
  if (at("-") || at("+")) {
    const Nested nested(*this);
    const std::string sign(spelling(next()));
    result = node(Kind::unary, begin, sign, operands(unary(false)));
  } else {
    result = postfix(primary());
  }
  while (with_filters && (at("|") || at("is"))) {
    result = spelling(next()) == "|" ? filter(std::move(result)) : test(std::move(result));
  }
  return result;
}

Expression ExpressionParser::primary() {
  if (at("(") || at("[") || at("{")) return bracketed();
  const bool constant = at("true") || at("True") || at("false") || at("False") || at("none") || at("None");
  return peek().kind == Token::Kind::name && !constant ? variable() : literal();
}

Expression ExpressionParser::literal() {
  const Token first = peek();
  Value value;
  if (first.kind == Token::Kind::name) {
    const char initial = lower(spelling(next()).front());
    if (initial != 'n') value = initial == 't';
  } else if (first.kind == Token::Kind::number) {
    value = number_value(std::string(spelling(next())));
  } else if (first.kind == Token::Kind::string) {
    std::string text;
    while (peek().kind == Token::Kind::string) text += unescape(spelling(next()));
    value = std::move(text);
  } else {
    expected("an expression");
  }
  return {.extent = {first.begin, last_end()}, .value = std::move(value)};
}

Expression ExpressionParser::bracketed() {
  const auto begin = peek().begin;
  if (accept("(")) {
    if (accept(")")) return node(Kind::tuple, begin, {}, {});
    Expression inner = tuple();
    expect(")");
    return inner;
  }
  const bool dict = spelling(next()) == "{";
  const std::string_view closing = dict ? "}" : "]";
  std::vector<Expression> items;
  while (!accept(closing)) {
    items.push_back(expression());
    if (dict) {
      expect(":");
      items.push_back(expression());
    }
    if (!accept(",") && !at(closing)) expected(fmt("`,` or `{}`", closing));
  }
  return node(dict ? Kind::dict : Kind::list, begin, {}, std::move(items));
}

Expression ExpressionParser::postfix(Expression owner) {
  for (const auto begin = owner.extent.begin;;) {
    if (accept(".")) {
      owner = peek().kind == Token::Kind::number ? node(Kind::item, begin, {}, operands(std::move(owner), literal()))
                                                 : node(Kind::attribute, begin, name(), operands(std::move(owner)));
    } else if (accept("[")) {
      owner = subscript(std::move(owner));
    } else if (at("(")) {
      owner = node(Kind::call, begin, {}, arguments(std::move(owner)));
    } else {
      return owner;
    }
  }
}

Expression ExpressionParser::subscript(Expression owner) {
  const auto begin = owner.extent.begin;
  auto parts = operands(std::move(owner), at(":") ? Expression() : expression());
  while (parts.size() < 4 && accept(":")) parts.push_back(at(":") || at("]") ? Expression() : expression());
  expect("]");
  const bool slice = parts.size() > 2;
  if (slice) parts.resize(4);
  return node(slice ? Kind::slice : Kind::item, begin, {}, std::move(parts));
}

Expression ExpressionParser::filter(Expression input) {
  const auto begin = input.extent.begin;
  const std::string called = name();
  return node(Kind::filter, begin, called, arguments(std::move(input)));
}

Expression ExpressionParser::test(Expression input) {
  const auto begin = input.extent.begin;
  const bool negated = accept("not");
  const std::string called = name();
  const auto kind = peek().kind;
  const bool bare_argument = kind == Token::Kind::string || kind == Token::Kind::number || at("[") || at("{") ||
                             (kind == Token::Kind::name && !at("else") && !at("or") && !at("and") && !at("if"));
  auto parts = bare_argument ? operands(std::move(input), postfix(primary())) : arguments(std::move(input));
  Expression result = node(Kind::test, begin, called, std::move(parts));
  return negated ? node(Kind::unary, begin, "not", operands(std::move(result))) : std::move(result);
}

std::vector<Expression> ExpressionParser::arguments(Expression first) {
  auto list = operands(std::move(first));
  if (!accept("(")) return list;
  while (!accept(")")) {
    const auto begin = peek().begin;
    if (at("*") || at("**") || (peek().kind == Token::Kind::name && at("=", 1))) {
      const std::string keyword(spelling(next()));
      accept("=");
      list.push_back(node(Kind::keyword, begin, keyword, operands(expression())));
    } else {
      list.push_back(expression());
    }
    if (!accept(",") && !at(")")) expected("`,` or `)`");
  }
  return list;
}

}  // namespace dtplan::jinja

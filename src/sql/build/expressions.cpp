#include <ranges>
#include <utility>

#include "base/limits.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "sql/build/builder.h"
#include "sql/strings.h"

namespace dtplan::sql::build {
namespace {

using ast::Expression;
using Kind = ast::Operation::Kind;
using enum TokenKind;

// Chains such as `a::x::y` or `NOT NOT a` nest without brackets, so the splitter has not counted them.
class ChainDepth {
 public:
  ChainDepth(const Context* node, std::size_t links) : links_(links > 1 ? links - 1 : 0) {
    if (depth_ + links_ >= limits::nesting) {
      throw SyntaxError{token_of(node->start).begin, token_of(node->start).end,
                        fmt("this nests deeper than the limit of {} levels", limits::nesting), true};
    }
    depth_ += links_;
  }
  ~ChainDepth() { depth_ -= links_; }
  ChainDepth(const ChainDepth&) = delete;
  ChainDepth& operator=(const ChainDepth&) = delete;

 private:
  static inline thread_local std::size_t depth_ = 0;
  std::size_t links_;
};

template <typename... Operands>
Expression operation(Kind kind, Span span, std::string_view spelling, Operands... operands) {
  ast::Operation node{.kind = kind, .spelling = std::string(spelling)};
  node.operands.reserve(sizeof...(operands));
  (node.operands.push_back(std::move(operands)), ...);
  return {span, std::move(node)};
}

Expression combined(Kind kind, std::vector<Expression>& operands, std::string spelling = {}) {
  if (operands.size() == 1) {
    Expression only = std::move(operands.front());
    operands.clear();
    return only;
  }
  const Span span = cover(operands.front().span, operands.back().span);
  return {span, ast::Operation{.kind = kind, .operands = std::exchange(operands, {}), .spelling = std::move(spelling)}};
}

Expression tested_by_subquery(Expression subject, Expression tested, ast::Subquery::Kind kind, Span keyword,
                              Span span) {
  auto& subquery = std::get<ast::Subquery>(tested.node);
  subquery.kind = kind;
  subquery.keyword = keyword;
  subquery.subject = boxed(std::move(subject));
  tested.span = span;
  return tested;
}

Kind kind_of_test(const Grammar::TestContext* node) {
  switch (kind_of(node->kind)) {
    case EQ: return Kind::equal;
    case NOT_EQ: return Kind::not_equal;
    case LT:
    case LE: return Kind::less;
    case GT:
    case GE: return Kind::greater;
    case BETWEEN: return Kind::between;
    case IS: return node->negated && node->right ? Kind::not_distinct : Kind::test;
    default: return Kind::test;
  }
}

Expression apply_test(const Input& input, Expression subject, const Grammar::TestContext* node, bool in_position) {
  const Span span = cover(subject.span, input.span(node->stop));
  if (node->quantified) {
    return tested_by_subquery(std::move(subject), subquery_expression(input, node->quantified),
                              ast::Subquery::Kind::quantified, input.span(node->quantifier), span);
  }
  std::string spelling = (node->negated ? "NOT " : "") + upper(input.text(node->kind));
  if (!node->right)
    return operation(Kind::test, span, spelling + ' ' + upper(input.text(node->stop)), std::move(subject));

  Expression right = value(input, node->right);
  if (kind_of(node->kind) == IN && !in_position) {
    if (const auto* subquery = right.as<ast::Subquery>(); subquery && subquery->kind == ast::Subquery::Kind::scalar) {
      std::get<ast::Subquery>(right.node).negated = node->negated != nullptr;
      return tested_by_subquery(std::move(subject), std::move(right), ast::Subquery::Kind::in,
                                input.span(node->start, node->kind), span);
    }
    const bool is_list = kind_of(node->right->start) == LPAREN || kind_of(node->right->start) == QUERY_LPAREN;
    if (!is_list && !has_placeholder(input.text(node->right->start)))
      refuse(node->right, "expected a list in brackets after IN");
  }
  if (node->upper)
    return operation(Kind::between, span, spelling, std::move(subject), std::move(right), value(input, node->upper));
  return operation(kind_of_test(node), span, spelling, std::move(subject), std::move(right));
}

// POSITION(a IN b) borrows the operator.
bool is_argument_of_position(const Input& input, const Grammar::PredicateContext* node) {
  const auto* ancestor = static_cast<const Context*>(node->parent);
  for (int level = 0; level < 3 && ancestor; ++level) ancestor = static_cast<const Context*>(ancestor->parent);
  return ancestor && equal_ignoring_case(input.text(ancestor->start), "POSITION");
}

Expression predicate(const Input& input, const Grammar::PredicateContext* node) {
  const ChainDepth depth(node, node->negations.size() + node->tests.size());
  Expression result = value(input, node->subject);
  for (const auto* test : node->tests) {
    result =
        apply_test(input, std::move(result), test, kind_of(test->kind) == IN && is_argument_of_position(input, node));
  }
  for (const auto* negation : node->negations | std::views::reverse) {
    result = operation(Kind::negation, input.span(negation, node->stop), "", std::move(result));
  }
  return result;
}

Expression literal(const Input& input, const antlr4::Token* token) {
  using LiteralKind = ast::Literal::Kind;
  const TokenKind kind = kind_of(token);
  if (kind == STRING) return {input.span(token), ast::Literal{LiteralKind::string, string_content(input.text(token))}};
  if (kind == CONSTANTS) return {input.span(token), ast::Literal{LiteralKind::typed, std::string(input.text(token))}};
  const LiteralKind literal_kind = kind == NUMBER  ? LiteralKind::number
                                   : kind == NULL_ ? LiteralKind::null
                                                   : LiteralKind::boolean;
  return {input.span(token), ast::Literal{literal_kind, upper(input.text(token))}};
}

Expression bracketed(const Input& input, const Grammar::TermContext* node, Span span) {
  ast::Operation group{.kind = kind_of(node->open) == LPAREN ? Kind::tuple : Kind::collection,
                       .operands = expressions(input, node->list)};
  if (group.kind == Kind::tuple && group.operands.size() == 1) return std::move(group.operands.front());
  for (const auto* entry : node->entries) {
    group.spelling += input.text(entry->start);
    group.operands.push_back(entry->all ? star(input, entry->all) : expression(input, entry->given));
  }
  return {span, std::move(group)};
}

Expression primary(const Input& input, const Grammar::TermContext* node) {
  if (node->named) return reference(input, node->named);
  if (node->literal) return literal(input, node->literal);
  if (node->open) return bracketed(input, node, input.span(node->open, node->close));
  if (node->variable) {
    const bool of_session = kind_of(node->variable) == VARIABLE;
    return {input.span(node->variable),
            ast::Variable{upper(input.text(node->variable).substr(of_session ? 1 : 0)), of_session}};
  }
  if (node->choice) {
    ast::Operation choice{.kind = Kind::choice};
    for (const auto* part : node->choice->parts) choice.operands.push_back(expression(input, part));
    return {input.span(node->choice), std::move(choice)};
  }
  Expression result = subquery_expression(input, node->nested);
  if (node->exists) {
    auto& subquery = std::get<ast::Subquery>(result.node);
    subquery.kind = ast::Subquery::Kind::exists;
    subquery.keyword = input.span(node->exists);
    result.span = input.span(node->exists, node->nested->stop);
  }
  return result;
}

Expression apply_suffix(const Input& input, Expression subject, const Grammar::SuffixContext* node, Span span) {
  if (node->type) return {span, ast::Cast{boxed(std::move(subject)), data_type(input, node->type)}};
  if (node->index)
    return operation(Kind::element, span, input.text(node), std::move(subject), expression(input, node->index));
  const TokenKind first = kind_of(node->start);
  const Kind kind = first == COLON ? Kind::element : first == OUTER_MARK ? Kind::outer_mark : Kind::other;
  return operation(kind, span, input.text(node), std::move(subject));
}

}  // namespace

Expression subquery_expression(const Input& input, const Grammar::SubqueryContext* node) {
  const Grammar::QueryContext* innermost = node->body;
  while (kind_of(innermost->start) == QUERY_LPAREN) innermost = innermost->branches.front()->nested->body;
  return {input.span(node), ast::Subquery{.keyword = input.span(innermost->start), .query = query(input, node->body)}};
}

Expression term(const Input& input, const Grammar::TermContext* node) {
  const ChainDepth depth(node, node->prefixes.size() + node->suffixes.size());
  Expression result = primary(input, node);
  for (const auto* suffix : node->suffixes) {
    result = apply_suffix(input, std::move(result), suffix, input.span(node->start, suffix->stop));
  }
  for (const auto* prefix : node->prefixes | std::views::reverse) {
    result = operation(kind_of(prefix) == DASH ? Kind::minus : Kind::other, input.span(prefix, node->stop),
                       input.text(prefix), std::move(result));
  }
  return result;
}

Expression value(const Input& input, const Grammar::ValueContext* node) {
  if (node->rest.empty()) return term(input, node->first);
  std::vector<Expression> addends;
  std::vector<Expression> factors;
  std::string multiplications;
  TokenKind sign = PLUS;
  bool concatenates = false;
  const auto end_product = [&] {
    Expression product = combined(Kind::product, factors, std::exchange(multiplications, {}));
    const Span span = product.span;
    addends.push_back(sign == DASH ? operation(Kind::minus, span, "-", std::move(product)) : std::move(product));
  };
  factors.push_back(term(input, node->first));
  for (std::size_t i = 0; i < node->rest.size(); ++i) {
    const TokenKind kind = kind_of(node->operators[i]);
    if (kind == STAR || kind == SLASH || kind == PERCENT) {
      multiplications += input.text(node->operators[i]);
    } else {
      end_product();
      sign = kind;
      concatenates |= kind == CONCAT;
    }
    factors.push_back(term(input, node->rest[i]));
  }
  end_product();
  Expression result = combined(concatenates ? Kind::concatenation : Kind::sum, addends);
  result.span = input.span(node);
  return result;
}

Expression expression(const Input& input, const Grammar::ExpressionContext* node) {
  if (node->rest.empty()) return predicate(input, node->first);
  std::vector<Expression> alternatives;
  std::vector<Expression> conditions;
  conditions.push_back(predicate(input, node->first));
  for (std::size_t i = 0; i < node->rest.size(); ++i) {
    if (kind_of(node->operators[i]) == OR) alternatives.push_back(combined(Kind::conjunction, conditions));
    conditions.push_back(predicate(input, node->rest[i]));
  }
  alternatives.push_back(combined(Kind::conjunction, conditions));
  Expression result = combined(Kind::disjunction, alternatives);
  result.span = input.span(node);
  return result;
}

std::vector<Expression> expressions(const Input& input, const Grammar::ExpressionsContext* node) {
  std::vector<Expression> result;
  if (!node) return result;
  result.reserve(node->items.size());
  for (const auto* item : node->items) result.push_back(expression(input, item));
  return result;
}

}  // namespace dtplan::sql::build

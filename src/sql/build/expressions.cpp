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
using Arithmetic = ast::Operation::Arithmetic;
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
Expression operation(Kind kind, Span span, Operands... operands) {
  ast::Operation node{.kind = kind};
  node.operands.reserve(sizeof...(operands));
  (node.operands.push_back(std::move(operands)), ...);
  return {span, std::move(node)};
}

Expression combined(Kind kind, std::vector<Expression>& operands, std::vector<Arithmetic> arithmetic = {}) {
  if (operands.size() == 1) {
    Expression only = std::move(operands.front());
    operands.clear();
    return only;
  }
  const Span span = cover(operands.front().bracketed(), operands.back().bracketed());
  return {span,
          ast::Operation{.kind = kind, .operands = std::exchange(operands, {}), .arithmetic = std::move(arithmetic)}};
}

Expression text_literal(const Input& input, const antlr4::Token* token) {
  const std::string_view text = input.text(token);
  return {input.span(token),
          ast::Literal{ast::Literal::Kind::string,
                       kind_of(token) == STRING ? string_content(text) : std::string(unquoted(text))}};
}

Expression tested_by_subquery(Expression subject, Expression tested, ast::Subquery::Kind kind, Span keyword,
                              Span span) {
  auto& subquery = std::get<ast::Subquery>(tested.node);
  subquery.kind = kind;
  subquery.keyword = keyword;
  subquery.subject = boxed(std::move(subject));
  return {span, std::move(subquery)};
}

Kind kind_of_test(const Grammar::TestContext* node) {
  switch (kind_of(node->kind)) {
    case EQ: return Kind::equal;
    case NOT_EQ: return Kind::not_equal;
    case LT: return Kind::less;
    case LE: return Kind::less_or_equal;
    case GT: return Kind::greater;
    case GE: return Kind::greater_or_equal;
    case BETWEEN: return Kind::between;
    case IN: return Kind::in_list;
    case LIKE: return Kind::like;
    case ILIKE: return Kind::ilike;
    case IS:
      return node->right                    ? Kind::distinct_from
             : kind_of(node->stop) == NULL_ ? Kind::is_null
             : kind_of(node->stop) == TRUE_ ? Kind::is_true
                                            : Kind::is_false;
    default: return Kind::regexp;
  }
}

// What follows the test's keyword.
void add_right_side(const Input& input, Expression right, const Grammar::TestContext* node, ast::Operation& test) {
  auto* subquery = right.as<ast::Subquery>();
  auto* first = test.operands.front().as<ast::Subquery>();
  if (subquery && (first || test.operands.front().as(Kind::tuple) || node->quantifier)) subquery->is_row = true;
  if (first && (subquery || right.as(Kind::tuple))) first->is_row = true;
  // `(a, b) IN ((1, 2))` lists one row.
  const bool is_list = (test.kind == Kind::in_list || node->quantifier) && right.as(Kind::tuple) && right.opening == 0;
  if (is_list) {
    test.operands.append_range(right.as<ast::Operation>()->operands | std::views::as_rvalue);
  } else if (node->negated && test.kind < Kind::distinct_from) {
    const Span span = cover(input.span(node->negated), right.bracketed());
    test.operands.push_back(operation(Kind::negation, span, std::move(right)));
    test.negated = false;
  } else {
    test.operands.push_back(std::move(right));
  }
  if (node->upper) test.operands.push_back(value(input, node->upper));
  if (node->escape) test.operands.push_back(text_literal(input, node->escape));
}

Expression apply_test(const Input& input, Expression subject, const Grammar::TestContext* node, bool in_position) {
  const Span span = cover(subject.bracketed(), input.span(node->stop));
  if (node->quantified) {
    Expression result =
        tested_by_subquery(std::move(subject), subquery_expression(input, node->quantified),
                           kind_of(node->quantifier) == ALL ? ast::Subquery::Kind::all : ast::Subquery::Kind::any,
                           input.span(node->quantifier), span);
    result.as<ast::Subquery>()->comparison = kind_of_test(node);
    return result;
  }
  std::optional<Expression> right;
  if (node->right) right = value(input, node->right);
  if (kind_of(node->kind) == IN && !in_position) {
    if (auto* subquery = right->as<ast::Subquery>(); subquery && subquery->kind == ast::Subquery::Kind::scalar) {
      subquery->negated = node->negated != nullptr;
      return tested_by_subquery(std::move(subject), std::move(*right), ast::Subquery::Kind::in,
                                input.span(node->start, node->kind), span);
    }
    const bool is_list = kind_of(node->right->start) == LPAREN || kind_of(node->right->start) == QUERY_LPAREN;
    if (!is_list && !has_placeholder(input.text(node->right->start)))
      refuse(node->right, "expected a list in brackets after IN");
  }
  Expression result = operation(kind_of_test(node), span, std::move(subject));
  ast::Operation& test = *result.as<ast::Operation>();
  test.negated = node->negated != nullptr;
  if (node->quantifier)
    test.quantifier =
        kind_of(node->quantifier) == ALL ? ast::Operation::Quantifier::all : ast::Operation::Quantifier::any;
  if (right) add_right_side(input, std::move(*right), node, test);
  return result;
}

// In POSITION(a IN b), IN separates the two arguments and needs no list after it.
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
    result = operation(Kind::negation, input.span(negation, node->stop), std::move(result));
  }
  return result;
}

Expression literal(const Input& input, const antlr4::Token* token) {
  const TokenKind kind = kind_of(token);
  if (kind == STRING)
    return {input.span(token), ast::Literal{ast::Literal::Kind::string, string_content(input.text(token))}};
  if (kind == CONSTANTS)
    return {input.span(token), ast::Literal{ast::Literal::Kind::folded, std::string(input.text(token))}};
  const auto literal_kind = kind == NUMBER  ? ast::Literal::Kind::number
                            : kind == NULL_ ? ast::Literal::Kind::null
                                            : ast::Literal::Kind::boolean;
  return {input.span(token), ast::Literal{literal_kind, upper(input.text(token))}};
}

Expression bracketed(const Input& input, const Grammar::TermContext* node, Span span) {
  const TokenKind open = kind_of(node->open);
  ast::Operation group{.kind = open == LPAREN     ? Kind::tuple
                               : open == LBRACKET ? Kind::array
                                                  : Kind::object,
                       .operands = expressions(input, node->list)};
  if (group.kind == Kind::tuple && group.operands.size() == 1) {
    Expression only = std::move(group.operands.front());
    // If a template macro wrote the brackets, they may be elsewhere in the source. Then they are not recorded.
    if (span.contains(only.span))
      std::tie(only.opening, only.closing) = std::pair(only.span.begin - span.begin, span.end - only.span.end);
    return only;
  }
  for (const auto* entry : node->entries) {
    if (!entry->all) group.operands.push_back(text_literal(input, entry->start));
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
    const bool has_subject =
        node->choice->parts.front()->start->getTokenIndex() == node->choice->start->getTokenIndex() + 1;
    ast::Operation choice{.kind = has_subject ? Kind::simple_case : Kind::searched_case};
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
  const TokenKind first = kind_of(node->start);
  if (first == OUTER_MARK) return operation(Kind::outer_mark, span, std::move(subject));
  if (first == COLLATE) return operation(Kind::collate, span, std::move(subject), text_literal(input, node->stop));
  Expression result = operation(Kind::element, span, std::move(subject));
  std::vector<Expression>& operands = result.as<ast::Operation>()->operands;
  operands.reserve(node->steps.size() + (node->index ? 2 : 1));
  if (node->index) operands.push_back(expression(input, node->index));
  for (const auto* step : node->steps) operands.push_back(text_literal(input, step->start));
  return result;
}

Arithmetic arithmetic_of(TokenKind kind) {
  switch (kind) {
    case PLUS: return Arithmetic::add;
    case DASH: return Arithmetic::subtract;
    case STAR: return Arithmetic::multiply;
    case SLASH: return Arithmetic::divide;
    case PERCENT: return Arithmetic::modulo;
    default: return Arithmetic::concatenate;
  }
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
    const TokenKind sign = kind_of(prefix);
    const Kind kind = sign == DASH    ? Kind::minus
                      : sign == PLUS  ? Kind::plus
                      : sign == PRIOR ? Kind::prior
                                      : Kind::spread;
    result = operation(kind, input.span(prefix, node->stop), std::move(result));
  }
  return result;
}

Expression value(const Input& input, const Grammar::ValueContext* node) {
  if (node->rest.empty()) return term(input, node->first);
  std::vector<Expression> addends;
  std::vector<Expression> factors;
  std::vector<Arithmetic> additions;
  std::vector<Arithmetic> multiplications;
  factors.push_back(term(input, node->first));
  for (std::size_t i = 0; i < node->rest.size(); ++i) {
    const Arithmetic link = arithmetic_of(kind_of(node->operators[i]));
    const bool multiplies = link >= Arithmetic::multiply && link <= Arithmetic::modulo;
    if (!multiplies) addends.push_back(combined(Kind::product, factors, std::exchange(multiplications, {})));
    (multiplies ? multiplications : additions).push_back(link);
    factors.push_back(term(input, node->rest[i]));
  }
  addends.push_back(combined(Kind::product, factors, std::move(multiplications)));
  const bool concatenates = std::ranges::contains(additions, Arithmetic::concatenate);
  Expression result = combined(concatenates ? Kind::concatenation : Kind::sum, addends, std::move(additions));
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

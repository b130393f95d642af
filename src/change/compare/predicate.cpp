#include "change/compare/predicate.h"

#include <algorithm>
#include <array>

#include "base/decimal.h"
#include "base/duration.h"
#include "base/overloaded.h"
#include "base/text.h"
#include "change/syntax/tokens.h"

namespace dtplan::change {
namespace {

using Op = ast::Operation::Kind;
using enum Trend;

// Functions for which a greater argument never gives a smaller result.
constexpr auto rising_functions = std::to_array<std::string_view>(
    {"DATEADD", "TIMEADD", "TIMESTAMPADD", "ADD_MONTHS", "DATE", "TO_DATE", "DATE_TRUNC", "TO_TIMESTAMP",
     "TO_TIMESTAMP_NTZ", "TO_TIMESTAMP_LTZ", "TO_TIMESTAMP_TZ"});

Trend together(Trend a, Trend b) { return a == same ? b : b == same || a == b ? a : unknown; }

Trend scaled(Trend direction, int sign) {
  if (direction == same || sign > 0) return direction;
  return sign == 0 || direction == unknown ? unknown : direction == up ? down : up;
}

Trend order_of(const auto& a, const auto& b) { return a == b ? same : a < b ? up : down; }

bool is_date(std::string_view text) {
  return text.size() >= 10 && is_digit(text[0]) && text[4] == '-' && text[7] == '-';
}

// "30 days" gives 30 and "day".
std::optional<std::pair<double, std::string>> quantity_of(const std::string& text) {
  double number = 0;
  const auto [rest, error] = read_double(text, number);
  std::string unit = lower(trim(rest));
  if (unit.ends_with('s')) unit.pop_back();
  return error == std::errc{} ? std::optional(std::pair(number, unit)) : std::nullopt;
}

Trend literal_trend(const ast::Literal& a, const ast::Literal& b) {
  if (a.value == b.value) return same;
  if (is_date(a.value) && is_date(b.value)) return order_of(a.value, b.value);
  if (a.kind != b.kind || a.kind == ast::Literal::Kind::string) return unknown;
  const auto x = quantity_of(a.value);
  const auto y = quantity_of(b.value);
  if (x && y && x->second == y->second) return order_of(x->first, y->first);
  const auto shorter = parse_duration(a.value);
  const auto longer = parse_duration(b.value);
  return shorter && longer ? order_of(shorter->seconds, longer->seconds) : unknown;
}

bool is_bound(Op kind) { return kind >= Op::less && kind <= Op::greater_or_equal; }

// 1 if the result rises with the operand at `position`, -1 if it falls, and 0 if that is not known.
int sign_of(const ast::Operation& operation, std::size_t position) {
  if (operation.negated) return 0;
  switch (operation.kind) {
    case Op::conjunction:
    case Op::disjunction: return 1;
    case Op::sum:
      return position > 0 && operation.arithmetic[position - 1] == ast::Operation::Arithmetic::subtract ? -1 : 1;
    case Op::negation:
    case Op::minus: return -1;
    case Op::less:
    case Op::less_or_equal: return position == 0 ? -1 : 1;
    case Op::greater:
    case Op::greater_or_equal: return position == 0 ? 1 : -1;
    case Op::between: return position == 0 ? 0 : position == 1 ? -1 : 1;
    default: return 0;
  }
}

// `may_extend` also recognizes added or removed AND and OR operands. It is off when only testing for equality, where
// that search would take exponential time.
Trend trend_of(const ast::Expression& before, const ast::Expression& after, bool may_extend);

Trend each_trend(const std::vector<ast::Expression>& a, const std::vector<ast::Expression>& b, bool may_extend,
                 const auto& sign_at) {
  if (a.size() != b.size()) return unknown;
  Trend result = same;
  for (std::size_t i = 0; i < a.size(); ++i)
    result = together(result, scaled(trend_of(a[i], b[i], may_extend), sign_at(i)));
  return result;
}

// Whether `whole` is `part` with more operands, as `a AND b AND c` extends `a AND c`. `kind` is AND or OR.
bool extends(const ast::Expression& whole, const ast::Expression& part, Op kind) {
  const auto* longer = whole.as(kind);
  const auto* shorter = part.as(kind);
  const auto parts = shorter ? std::span<const ast::Expression>(shorter->operands) : std::span(&part, 1);
  if (!longer || longer->operands.size() <= parts.size()) return false;
  std::size_t matched = 0;
  for (const ast::Expression& operand : longer->operands) {
    if (matched < parts.size() && same_expression(&parts[matched], &operand)) ++matched;
  }
  return matched == parts.size();
}

Trend trend_of(const ast::Expression& before, const ast::Expression& after, bool may_extend) {
  if (may_extend) {
    if (extends(after, before, Op::disjunction) || extends(before, after, Op::conjunction)) return up;
    if (extends(before, after, Op::disjunction) || extends(after, before, Op::conjunction)) return down;
  }
  if (before.node.index() != after.node.index()) return unknown;
  return before.visit(Overloaded{
      [&](const ast::Literal& a) { return literal_trend(a, *after.as<ast::Literal>()); },
      [&](const ast::Column& a) { return a.name == after.as<ast::Column>()->name ? same : unknown; },
      [&](const ast::Cast& a) {
        const ast::Cast& b = *after.as<ast::Cast>();
        return a.type.name == b.type.name ? trend_of(*a.operand, *b.operand, may_extend) : unknown;
      },
      [&](const ast::Call& a) {
        const ast::Call& b = *after.as<ast::Call>();
        if (a.function.parts != b.function.parts) return unknown;
        const bool rises =
            a.function.parts.size() == 1 && std::ranges::contains(rising_functions, a.function.parts.front());
        return each_trend(a.arguments, b.arguments, may_extend, [&](std::size_t) { return rises ? 1 : 0; });
      },
      [&](const ast::Operation& a) {
        const ast::Operation& b = *after.as<ast::Operation>();
        const bool bounds_alike =
            is_bound(a.kind) && is_bound(b.kind) && (a.kind < Op::greater) == (b.kind < Op::greater);
        if ((a.kind != b.kind && !bounds_alike) || a.negated != b.negated || a.arithmetic != b.arithmetic ||
            a.quantifier != b.quantifier)
          return unknown;
        const Trend operands =
            each_trend(a.operands, b.operands, may_extend, [&](std::size_t i) { return sign_of(a, i); });
        if (a.kind == b.kind) return operands;
        return together(operands, b.kind == Op::less_or_equal || b.kind == Op::greater_or_equal ? up : down);
      },
      [&](const auto&) { return same_meaning(before.span.text(), after.span.text()) ? same : unknown; },
  });
}

}  // namespace

Trend trend(const ast::Expression& before, const ast::Expression& after) { return trend_of(before, after, true); }

bool same_expression(const ast::Expression* a, const ast::Expression* b) {
  return a && b ? trend_of(*a, *b, false) == same : a == b;
}

}  // namespace dtplan::change

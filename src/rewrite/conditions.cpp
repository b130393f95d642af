#include "rewrite/conditions.h"

#include <algorithm>
#include <set>

namespace dtplan::rewrite {
namespace {

using Conjuncts = std::set<const ast::Expression*>;

bool is_gone(const ast::Expression& condition, const Conjuncts& removed) {
  const auto* all = condition.as(ast::Operation::Kind::conjunction);
  const auto operand_is_gone = [&](const ast::Expression& operand) { return is_gone(operand, removed); };
  return removed.contains(&condition) || (all && std::ranges::all_of(all->operands, operand_is_gone));
}

// Deletes `span`, but leaves a space if the tokens on either side would otherwise run together.
Edit erasure(const Code& code, Span span) {
  const sql::Token& before = code.before(span);
  const sql::Token& after = code.after(span);
  const bool would_join = before.end == span.begin && after.begin == span.end &&
                          before.kind != sql::TokenKind::LPAREN && after.kind != sql::TokenKind::RPAREN &&
                          after.kind != sql::TokenKind::SEMICOLON;
  return {span, would_join ? " " : ""};
}

Edit erasure_with_keyword(const Code& code, Span span) {
  const Span keyword = code.span_of(code.before(span));
  return erasure(code, {span.file, code.before(keyword).end, span.end});
}

// At least one conjunct of `condition` must be kept.
void erase_within(const Code& code, const ast::Expression& condition, const Conjuncts& removed,
                  std::vector<Edit>& edits) {
  const auto* all = condition.as(ast::Operation::Kind::conjunction);
  bool leads = true;
  for (std::size_t i = 0; all && i < all->operands.size(); ++i) {
    const Span span = all->operands[i].bracketed();
    if (!is_gone(all->operands[i], removed)) {
      leads = false;
      erase_within(code, all->operands[i], removed, edits);
    } else if (leads) {
      edits.push_back(erasure(code, between(start_of(span), all->operands[i + 1].bracketed())));
    } else {
      edits.push_back(erasure_with_keyword(code, span));
    }
  }
}

}  // namespace

std::vector<Edit> without_conditions(const Code& code, const ast::Expression& clause,
                                     std::span<const ast::Expression* const> removed) {
  const Conjuncts gone(removed.begin(), removed.end());
  if (is_gone(clause, gone)) return {erasure_with_keyword(code, clause.bracketed())};
  std::vector<Edit> edits;
  erase_within(code, clause, gone, edits);
  return edits;
}

}  // namespace dtplan::rewrite

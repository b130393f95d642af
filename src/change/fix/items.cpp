#include "change/fix/items.h"
#include <charconv>
#include "base/name.h"
#include "change/syntax/tokens.h"

namespace dtplan::change {

std::string stored_name(const ast::SelectItem& item) {
  const auto* column = item.value.as<ast::Column>();
  return item.alias ? item.alias->name : column && !column->name.starts_with('$') ? column->name : "";
}

std::string written_name(const Code& code, const ast::SelectItem& item) {
  if (item.alias) return std::string(item.alias->span.text());
  if (stored_name(item).empty()) return {};
  const sql::Token& last = code.tokens(item.value.span).back();
  return last.kind == sql::TokenKind::RPAREN ? quote_identifier(stored_name(item))
                                             : std::string(code.span_of(last).text());
}

Span span_of(const Code& code, const ast::SelectItem& item) {
  const Span value = code.bracketed(item.value.span);
  return item.alias ? cover(value, item.alias->span) : value;
}

std::optional<std::size_t> position_of(const ast::Expression& key) {
  const auto* literal = key.as<ast::Literal>();
  if (!literal || literal->kind != ast::Literal::Kind::number) return std::nullopt;
  std::size_t number = 0;
  const char* end = literal->value.data() + literal->value.size();
  return std::from_chars(literal->value.data(), end, number).ptr == end && number > 0 ? std::optional(number - 1)
                                                                                      : std::nullopt;
}

Aliases aliases_of(const ast::Select& select) {
  Aliases aliases;
  for (const ast::SelectItem& item : select.items) {
    if (item.alias) aliases.emplace(item.alias->name, &item);
  }
  return aliases;
}

void ExpressionIndex::add(const ast::Expression& node) {
  by_meaning_.try_emplace(meaning_of(code_.whole(node.span).text()), count_);
  if (const auto* column = node.as<ast::Column>(); column && bare_names_match_)
    columns_.emplace(column->name, std::pair(&node, count_));
  ++count_;
}

std::optional<std::size_t> ExpressionIndex::find(const ast::Expression& node) const {
  const auto known = by_meaning_.find(meaning_of(code_.whole(node.span).text()));
  const std::size_t first = known == by_meaning_.end() ? count_ : known->second;
  if (const auto* column = node.as<ast::Column>()) {
    for (auto [entry, end] = columns_.equal_range(column->name); entry != end; ++entry) {
      const auto [namesake, position] = entry->second;
      if (position < first && same_column(*namesake, node)) return position;
    }
  }
  return first < count_ ? std::optional(first) : std::nullopt;
}

bool same_column(const ast::Expression& a, const ast::Expression& b) {
  const auto* x = a.as<ast::Column>();
  const auto* y = b.as<ast::Column>();
  return x && y && x->name == y->name &&
         (x->qualifier.empty() || y->qualifier.empty() || x->qualifier.back() == y->qualifier.back());
}

}  // namespace dtplan::change

#include "change/fix/rewrite.h"

#include <algorithm>
#include <charconv>

namespace dtplan::change {

std::span<const Rewrite> rewrites() {
  using enum Rewrite::Scope;
  static const std::vector<Rewrite> all = {
      {"subquery", query, true, {"subquery-expression"}, join_subquery},
      {"set-operation", query, true, {"set-difference", "set-intersection"}, group_set_operation},
      {"grouping-sets", query, true, {"grouping-sets"}, unite_grouping_sets},
      {"clock-view", statement, false, {"clock-function"}, move_clock_to_view},
      {"split", statement, false, {}, split_table},
  };
  return all;
}

const Rewrite& pinning() {
  static const Rewrite pin = {"pin", Rewrite::Scope::head, true, {}, pin_mode};
  return pin;
}

bool Site::is_blocked_at(Span span) const { return std::ranges::contains(blockers, span, &model::Reason::span); }

const resolve::Block& Site::block_of(const ast::Select& select) const {
  return *std::ranges::find(body.blocks, &select, &resolve::Block::syntax);
}

const resolve::Call* Site::call_of(const ast::Expression& node) const {
  if (!node.as<ast::Call>()) return nullptr;
  const auto found = std::ranges::find(body.calls, node.as<ast::Call>(), &resolve::Call::syntax);
  return found == body.calls.end() ? nullptr : &*found;
}

bool Site::is_unsteady(Span span) const {
  const auto varies = [&](const resolve::Call& call) {
    const bool by_itself =
        (call.result.varies && !call.arguments.varies && !call.is(knowledge::FunctionClass::clock)) ||
        (call.routine() && !call.routine()->immutable && !call.routine()->body);
    return by_itself && span.contains(call.span());
  };
  const auto samples = [&](const ast::TableOperator* applied) {
    return applied->kind == ast::TableOperator::Kind::sample && span.contains(applied->keyword);
  };
  return std::ranges::any_of(body.calls, varies) || std::ranges::any_of(body.table_operators, samples) ||
         std::ranges::any_of(body.sequence_values, [&](Span value) { return span.contains(value); });
}

void Proposal::add(Edit edit) {
  const auto overlaps = [&](const Edit& other) {
    return other.span.begin < edit.span.end && edit.span.begin < other.span.end;
  };
  if (std::ranges::none_of(edits, overlaps)) edits.push_back(std::move(edit));
}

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

}  // namespace dtplan::change

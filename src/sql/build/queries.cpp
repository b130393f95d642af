#include <charconv>

#include "base/name.h"
#include "sql/build/builder.h"
#include "sql/strings.h"

namespace dtplan::sql::build {
namespace {

using enum TokenKind;

ast::RowLimit row_limit(const Input& input, Span span, const antlr4::Token* count) {
  const std::string_view text = input.text(count);
  ast::RowLimit limit{
      .span = span, .unlimited = kind_of(count) == NULL_ || (kind_of(count) == STRING && string_content(text).empty())};
  double rows = 0;
  if (kind_of(count) == NUMBER &&
      std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), rows).ec == std::errc{}) {
    limit.rows = rows;
  }
  return limit;
}

ast::RowLimit row_limit(const Input& input, const Grammar::RowLimitContext* node) {
  if (node->fetched) return row_limit(input, input.span(node), node->fetched->count->stop);
  if (!node->count) return {.span = input.span(node)};
  ast::RowLimit limit = row_limit(input, input.span(node), node->count->stop);
  limit.unlimited &= node->stop == node->count->stop;
  return limit;
}

void add_group_item(const Input& input, const Grammar::GroupItemContext* node, ast::GroupBy& group_by) {
  if (node->sets) group_by.grouping_sets.push_back(input.span(node->start, node->sets));
  for (const auto* item : node->items) add_group_item(input, item, group_by);
  if (!node->key) return;

  std::vector<ast::Expression> keys;
  keys.push_back(expression(input, node->key));
  if (auto* call = keys.front().as<ast::Call>(); call && call->function.parts.size() == 1) {
    const std::string& name = call->function.parts.front();
    if (name == "ROLLUP" || name == "CUBE") {
      group_by.grouping_sets.push_back(call->function.span);
      keys = std::vector(std::move(call->arguments));
    }
  }
  for (ast::Expression& key : keys) {
    if (!key.as(ast::Operation::Kind::tuple)) {
      group_by.keys.push_back(std::move(key));
      continue;
    }
    for (ast::Expression& part : std::get<ast::Operation>(key.node).operands) group_by.keys.push_back(std::move(part));
  }
}

ast::GroupBy group_by(const Input& input, const Grammar::GroupByContext* node) {
  ast::GroupBy result{
      .keyword = input.span(node->start, node->by), .span = input.span(node), .all = node->all != nullptr};
  result.keys.reserve(node->items.size());
  for (const auto* item : node->items) add_group_item(input, item, result);
  return result;
}

ast::SelectItem select_item(const Input& input, const Grammar::SelectItemContext* node) {
  if (node->all) return {.value = star(input, node->all)};
  ast::SelectItem item{.value = expression(input, node->given)};
  if (node->stop != node->given->stop) item.alias = {fold_identifier(input.text(node->stop)), input.span(node->stop)};
  return item;
}

std::unique_ptr<ast::Select> select(const Input& input, const Grammar::SelectContext* node) {
  auto result = std::make_unique<ast::Select>();
  result->span = input.span(node);
  result->keyword = input.span(node->start);
  if (kind_of(node->quantifier) == DISTINCT) result->distinct = input.span(node->quantifier);
  if (node->top) result->top = row_limit(input, input.span(node->top, node->count), node->count);
  result->items.reserve(node->items.size());
  for (const auto* item : node->items) result->items.push_back(select_item(input, item));
  if (node->from) result->from = join_tree(input, node->from);
  for (const auto* clause : node->hierarchies) {
    if (kind_of(clause->start) == CONNECT) result->connect_by = input.span(clause->start, clause->by);
    for (auto& condition : expressions(input, clause->conditions)) result->hierarchy.push_back(std::move(condition));
  }
  if (node->where) result->where = boxed(expression(input, node->where));
  if (node->grouping) result->group_by = group_by(input, node->grouping);
  if (node->having) result->having = boxed(expression(input, node->having));
  if (node->qualify) result->qualify = boxed(expression(input, node->qualify));
  return result;
}

ast::Branch::Operator set_operator(const Grammar::SetOperatorContext* node) {
  using enum ast::Branch::Operator;
  if (kind_of(node->kind) == UNION) return kind_of(node->quantifier) == ALL ? union_all : union_distinct;
  return kind_of(node->kind) == INTERSECT ? intersect : except;
}

}  // namespace

std::unique_ptr<ast::Query> query(const Input& input, const Grammar::QueryContext* node) {
  auto result = std::make_unique<ast::Query>();
  result->span = input.span(node);
  result->recursive = input.span(node->recursive);
  for (const auto* cte : node->ctes) {
    result->ctes.push_back(
        {input.identifier(cte->name), input.identifiers(cte->columns), query(input, cte->body->body)});
  }
  for (std::size_t i = 0; i < node->branches.size(); ++i) {
    ast::Branch& branch = result->branches.emplace_back();
    if (i > 0) {
      const auto* joined_by = node->operators[i - 1];
      branch = {.joined_by = set_operator(joined_by),
                .keyword = input.span(joined_by),
                .by_name = joined_by->byName != nullptr};
    }
    if (const auto* block = node->branches[i]->block) {
      branch.body = select(input, block);
    } else {
      branch.body = query(input, node->branches[i]->nested->body);
    }
  }
  if (node->order) result->order_keyword = input.span(node->order->start, node->order->by);
  result->order = order_keys(input, node->order);
  if (node->limit) result->limit = row_limit(input, node->limit);
  return result;
}

}  // namespace dtplan::sql::build


#include "base/decimal.h"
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
  if (kind_of(count) == NUMBER && read_double(text, rows).ec == std::errc{}) {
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

// A key, or keys in brackets.
ast::GroupingElement keys_element(ast::Expression written, ast::GroupBy& group_by) {
  ast::GroupingElement element;
  auto* tuple = written.as(ast::Operation::Kind::tuple) ? written.as<ast::Operation>() : nullptr;
  for (ast::Expression& key : tuple ? std::span(tuple->operands) : std::span(&written, 1)) {
    element.keys.push_back(group_by.keys.size());
    group_by.keys.push_back(std::move(key));
  }
  return element;
}

ast::GroupingElement grouping_element(const Input& input, const Grammar::GroupItemContext* node,
                                      ast::GroupBy& group_by) {
  using Element = ast::GroupingElement;
  Element element;
  if (node->sets) element = {.kind = Element::Kind::sets, .keyword = input.span(node->start, node->sets)};
  for (const auto* item : node->items) element.parts.push_back(grouping_element(input, item, group_by));
  if (!node->key) return element;
  ast::Expression written = expression(input, node->key);
  auto* call = written.as<ast::Call>();
  const std::string_view name =
      call && call->function.parts.size() == 1 ? std::string_view(call->function.parts.front()) : "";
  if (name != "ROLLUP" && name != "CUBE") return keys_element(std::move(written), group_by);
  element = {.kind = name == "CUBE" ? Element::Kind::cube : Element::Kind::rollup, .keyword = call->function.span};
  for (ast::Expression& part : call->arguments) element.parts.push_back(keys_element(std::move(part), group_by));
  return element;
}

ast::GroupBy group_by(const Input& input, const Grammar::GroupByContext* node) {
  ast::GroupBy result{
      .keyword = input.span(node->start, node->by), .span = input.span(node), .all = node->all != nullptr};
  result.keys.reserve(node->items.size());
  std::vector<ast::GroupingElement> elements;
  elements.reserve(node->items.size());
  for (const auto* item : node->items) elements.push_back(grouping_element(input, item, result));
  if (std::ranges::any_of(elements,
                          [](const ast::GroupingElement& element) { return static_cast<bool>(element.keyword); }))
    result.elements = std::move(elements);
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

#include <ranges>

#include "base/name.h"
#include "sql/build/builder.h"

namespace dtplan::sql::build {
namespace {

using enum TokenKind;
using Source = decltype(ast::TableReference::source);
using Special = ast::SpecialSource::Kind;

// Reads a table's name that the grammar parsed as a value, as in TABLE('t') or DYNAMIC_TABLE_REFRESH_BOUNDARY(t).
ast::ObjectName name_from_value(const ast::Expression& given, const Context* node) {
  ast::ObjectName name{.span = given.span};
  if (const auto* column = given.as<ast::Column>()) {
    name.parts = column->qualifier;
    name.parts.push_back(column->name);
  } else if (const auto* literal = given.as<ast::Literal>()) {
    name.parts = split_name(literal->value);
  } else if (given.as<ast::Variable>()) {
    name.computed = text_of(given);
  } else {
    refuse(node, "expected the name of a table, view or CTE");
  }
  return name;
}

Source called_source(ast::Call call, const Context* node) {
  const std::string_view name = call.function.parts.size() == 1 ? std::string_view(call.function.parts.front()) : "";
  if (name == "DIRECTORY") return ast::SpecialSource{Special::directory, call.function.span};
  if (name != "DYNAMIC_TABLE_REFRESH_BOUNDARY") return ast::TableFunction{std::move(call)};
  if (call.arguments.size() != 1) refuse(node, "expected the name of one table, view or CTE");
  return ast::NamedTable{.name = name_from_value(call.arguments.front(), node), .boundary = true};
}

Source source(const Input& input, const Grammar::TableReferenceContext* node) {
  if (node->arguments)
    return called_source(call(input, object_name(input, node->name), node->arguments), node->arguments);
  if (node->name) return ast::NamedTable{.name = object_name(input, node->name)};
  if (node->nested) return ast::DerivedTable{query(input, node->nested->body)};
  if (node->tree) return join_tree(input, node->tree);
  if (node->stage) return ast::SpecialSource{Special::staged_files, input.span(node->stage)};
  if (node->semantic) return ast::SpecialSource{Special::semantic_view, input.span(node->semantic)};
  if (node->function) {
    ast::Expression given = term(input, node->function);
    if (auto* called = given.as<ast::Call>()) return called_source(std::move(*called), node->function);
    return ast::NamedTable{.name = name_from_value(given, node->function)};
  }
  ast::Values values;
  for (const auto* row : node->rows) values.rows.push_back(row_of_values(input, row));
  return values;
}

ast::TableOperator table_operator(const Input& input, const Grammar::TableModifierContext* node) {
  using enum ast::TableOperator::Kind;
  ast::TableOperator result{.keyword = input.span(node->start)};
  if (const auto* pivoted = node->pivoted) {
    result.kind = pivoted->nested ? pivot_subquery : pivoted->any ? pivot_any : pivot;
    result.expressions.push_back(term(input, pivoted->aggregate));
    result.expressions.push_back(term(input, pivoted->key));
    if (pivoted->nested) result.query = query(input, pivoted->nested->body);
    if (pivoted->alias) result.value_column = input.identifier(pivoted->alias);
    for (const auto* listed : pivoted->values) {
      ast::SelectItem& item = result.values.emplace_back(value(input, listed->given));
      if (listed->stop == listed->given->stop) continue;
      // When the alias is a string, the column name that Snowflake gives is not known, so it stays empty.
      item.alias = {kind_of(listed->stop) == STRING ? "" : fold_identifier(input.text(listed->stop)),
                    input.span(listed->stop)};
    }
  }
  if (const auto* unpivoted = node->unpivoted) {
    result.value_column = input.identifier(unpivoted->held);
    result.name_column = input.identifier(unpivoted->named);
    for (const auto* column : unpivoted->columns)
      result.expressions.push_back({input.span(column->name), ast::Column{.name = input.name(column->name)}});
  }
  result.moment = moment(input, node->moment);
  if (node->changes) result.kind = changes;
  if (node->sample) result.kind = sample;
  if (node->unpivoted) result.kind = unpivot;
  if (node->matched) result.kind = match_recognize;
  if (node->resampled) result.kind = resample;
  return result;
}

ast::Join::Kind join_kind(const Grammar::JoinContext* node) {
  using enum ast::Join::Kind;
  switch (kind_of(node->kind)) {
    case CROSS: return cross;
    case LEFT: return left;
    case RIGHT: return right;
    case FULL: return full;
    case ASOF: return asof;
    default: return node->keyword ? inner : comma;
  }
}

void add_condition(const Input& input, const Grammar::JoinConditionContext* node, std::vector<ast::Join>& joins) {
  for (ast::Join& join : joins | std::views::drop(1) | std::views::reverse) {
    if (join.on || !join.using_columns.empty() || join.kind == ast::Join::Kind::comma) continue;
    if (node->on) join.on = boxed(expression(input, node->on));
    join.using_columns = input.identifiers(node->columns);
    return;
  }
  refuse(node, "expected one condition for each JOIN");
}

}  // namespace

std::unique_ptr<ast::Moment> moment(const Input& input, const Grammar::TimeTravelContext* node) {
  if (!node) return nullptr;
  return std::make_unique<ast::Moment>(input.name(node->key), expression(input, node->given), input.span(node));
}

std::vector<ast::Expression> row_of_values(const Input& input, const Grammar::ValuesRowContext* node) {
  std::vector<ast::Expression> cells = expressions(input, node->list);
  if (!node->list)
    cells.push_back({input.span(node), ast::Literal{ast::Literal::Kind::folded, std::string(input.text(node))}});
  return cells;
}

ast::TableReference table_reference(const Input& input, const Grammar::TableReferenceContext* node) {
  ast::TableReference result{
      .span = input.span(node), .lateral = input.span(node->lateral), .source = source(input, node)};
  for (const auto* modifier : node->modifiers) {
    const Context* alias = modifier->alias ? static_cast<const Context*>(modifier->alias) : modifier->bare;
    if (!alias) {
      result.modifiers.emplace_back(table_operator(input, modifier));
    } else if (!result.modifiers.empty() && std::holds_alternative<ast::Alias>(result.modifiers.back())) {
      refuse(alias, "expected a comma, a join or a clause, found a second alias");
    } else {
      result.modifiers.emplace_back(ast::Alias{input.identifier(alias), input.identifiers(modifier->columns)});
    }
  }
  return result;
}

ast::JoinTree join_tree(const Input& input, const Grammar::JoinTreeContext* node) {
  ast::JoinTree tree;
  tree.joins.reserve(node->joins.size() + 1);
  tree.joins.push_back({.table = table_reference(input, node->first)});
  for (const auto* join : node->joins) {
    tree.joins.push_back({.kind = join_kind(join),
                          .keyword = input.span(join->start, join->keyword ? join->keyword : join->start),
                          .natural = join->natural != nullptr,
                          .table = table_reference(input, join->right)});
    if (join->matching) tree.joins.back().match_condition = boxed(expression(input, join->matching));
    for (const auto* condition : join->conditions) add_condition(input, condition, tree.joins);
  }
  return tree;
}

}  // namespace dtplan::sql::build

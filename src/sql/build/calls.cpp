#include <algorithm>
#include <array>

#include "base/text.h"
#include "sql/bare_functions.h"
#include "sql/build/builder.h"
#include "sql/strings.h"

namespace dtplan::sql::build {
namespace {

using ast::Expression;

using LiteralKind = ast::Literal::Kind;

constexpr auto literal_types =
    std::to_array<std::pair<std::string_view, LiteralKind>>({{"DATE", LiteralKind::date},
                                                             {"TIME", LiteralKind::time},
                                                             {"TIMESTAMP", LiteralKind::timestamp},
                                                             {"TIMESTAMP_NTZ", LiteralKind::timestamp},
                                                             {"TIMESTAMP_LTZ", LiteralKind::timestamp},
                                                             {"TIMESTAMP_TZ", LiteralKind::timestamp},
                                                             {"DATETIME", LiteralKind::timestamp},
                                                             {"INTERVAL", LiteralKind::interval},
                                                             {"X", LiteralKind::binary},
                                                             {"N", LiteralKind::other},
                                                             {"DECFLOAT", LiteralKind::other},
                                                             {"UUID", LiteralKind::other}});

Expression argument(const Input& input, const Grammar::ArgumentContext* node) {
  if (node->all) return star(input, node->all);
  if (node->table) {
    Expression table = subquery_expression(input, node->table);
    table.as<ast::Subquery>()->is_row = true;
    return table;
  }
  if (!node->given) return {input.span(node), ast::Literal{LiteralKind::other, std::string(input.text(node))}};
  if (node->inputs.empty()) return expression(input, node->given);
  ast::Lambda lambda{.body = boxed(expression(input, node->given))};
  for (const auto* parameter : node->inputs) lambda.parameters.push_back(input.name(parameter->name));
  return {input.span(node), std::move(lambda)};
}

ast::Window::Bound bound(const Input& input, const Grammar::FrameBoundContext* node) {
  using enum ast::Window::Bound;
  if (!node || !node->distance) return current_row;
  return equal_ignoring_case(input.text(node->distance), "UNBOUNDED") ? unbounded : distance;
}

std::unique_ptr<ast::Window> window(const Input& input, const Grammar::WindowContext* node) {
  auto result = std::make_unique<ast::Window>();
  result->partition = expressions(input, node->partition);
  result->order = order_keys(input, node->order);
  if (node->bounds)
    result->frame = {.first = bound(input, node->bounds->first), .last = bound(input, node->bounds->last)};
  return result;
}

bool is_named(const ast::ObjectName& function, std::initializer_list<std::string_view> names) {
  return function.parts.size() == 1 && std::ranges::contains(names, function.parts.front());
}

Expression call_or_cast(const Input& input, ast::ObjectName function, const Grammar::ReferenceContext* node) {
  const Grammar::CallContext* arguments = node->arguments;
  if (!is_named(function, {"CAST", "TRY_CAST"})) return {input.span(node), call(input, std::move(function), arguments)};
  if (!arguments->type || arguments->arguments.size() != 1) refuse(arguments, "expected one value, AS and a type");
  return {input.span(node), ast::Cast{boxed(argument(input, arguments->arguments.front())),
                                      data_type(input, arguments->type), is_named(function, {"TRY_CAST"})}};
}

}  // namespace

ast::Call call(const Input& input, ast::ObjectName function, const Grammar::CallContext* node) {
  if (node->type) refuse(node->type, "expected `)`: only CAST and TRY_CAST take a type after AS");
  if (node->from && !is_named(function, {"EXTRACT", "DATE_PART", "SUBSTRING", "TRIM"})) {
    throw SyntaxError{token_of(node->from).begin, token_of(node->from).end, "expected `,` or `)`, found FROM"};
  }
  ast::Call result{.function = std::move(function),
                   .distinct = kind_of(node->quantifier) == TokenKind::DISTINCT,
                   .has_from = node->from != nullptr};
  result.arguments.reserve(node->arguments.size());
  for (const auto* given : node->arguments) result.arguments.push_back(argument(input, given));
  if (std::ranges::any_of(node->arguments, &Grammar::ArgumentContext::name)) {
    for (const auto* given : node->arguments)
      result.argument_names.push_back(given->name ? input.identifier(given->name) : ast::Identifier{});
  }
  if (node->nested) result.arguments.push_back(subquery_expression(input, node->nested));
  result.within_group = order_keys(input, node->within);
  if (node->over) result.window = window(input, node->over);
  return result;
}

Expression reference(const Input& input, const Grammar::ReferenceContext* node) {
  const Span span = input.span(node);
  if (node->reserved) {
    return call_or_cast(input, {.parts = {upper(input.text(node->reserved))}, .span = input.span(node->reserved)},
                        node);
  }
  if (node->fromText && node->arguments) return call_or_cast(input, object_name(input, node->fromText), node);
  if (node->fromText) {
    ast::ObjectName name = object_name(input, node->fromText);
    if (name.parts.empty()) return {span, ast::Variable{.name = std::string(input.text(node)), .of_session = true}};
    std::string column = std::move(name.parts.back());
    name.parts.pop_back();
    return {span, ast::Column{std::move(name.parts), std::move(column)}};
  }

  const std::size_t qualifiers = node->parts.size() - (node->position ? 0 : 1);
  std::vector<std::string> parts;
  parts.reserve(qualifiers);
  for (std::size_t i = 0; i < qualifiers; ++i) {
    parts.push_back(input.name(node->parts[i]));
    // `db..t.c` and `db..f()` leave the schema out.
    const bool is_before_object = i == 0 && node->parts.size() > (node->arguments || node->position ? 1U : 2U);
    if (is_before_object && node->parts[1]->start->getTokenIndex() - node->parts[0]->stop->getTokenIndex() > 2)
      parts.emplace_back();
  }
  std::string last = node->position ? std::string(input.text(node->position)) : input.name(node->parts.back());

  if (node->text) {
    const auto type = std::ranges::find(literal_types, last, [](const auto& entry) { return entry.first; });
    if (!parts.empty() || type == literal_types.end()) {
      throw SyntaxError{token_of(node->text).begin, token_of(node->text).end,
                        "expected an operator or a comma before this string"};
    }
    return {span, ast::Literal{type->second, string_content(input.text(node->text))}};
  }
  const bool is_bare_call = parts.empty() && kind_of(node->start) == TokenKind::IDENTIFIER &&
                            (last.starts_with("CURRENT_") || last.starts_with("LOCAL")) &&
                            std::ranges::contains(bare_functions, std::string_view(last));
  if (!node->arguments && !is_bare_call) return {span, ast::Column{std::move(parts), std::move(last)}};

  if (node->method) last += '!' + input.name(node->method);
  parts.push_back(std::move(last));
  ast::ObjectName function{.parts = std::move(parts),
                           .span = input.span(node->start, node->position ? node->position : node->parts.back()->stop)};
  if (!node->arguments) return {span, ast::Call{.function = std::move(function)}};
  return call_or_cast(input, std::move(function), node);
}

Expression star(const Input& input, const Grammar::StarContext* node) {
  ast::Star result{.excluded = input.identifiers(node->excludedList)};
  for (const auto* part : node->qualifier) result.qualifier.push_back(input.name(part));
  if (node->pattern) result.pattern = boxed(string_content(input.text(node->pattern)));
  if (node->excluded) result.excluded.push_back(input.identifier(node->excluded));
  for (const auto* replacement : node->replaced) {
    result.replaced.push_back(input.identifier(replacement->name));
    result.replacements.push_back(expression(input, replacement->given));
  }
  for (const auto* renaming : node->renamed)
    result.renamed.emplace_back(input.identifier(renaming->from), input.identifier(renaming->to));
  return {input.span(node), std::move(result)};
}

std::vector<ast::SortKey> order_keys(const Input& input, const Grammar::OrderByContext* node) {
  using enum ast::SortKey::Nulls;
  std::vector<ast::SortKey> keys;
  if (!node) return {};
  for (const auto* item : node->items) {
    if (!item->key) continue;  // ORDER BY ALL
    keys.push_back({expression(input, item->key), kind_of(item->direction) == TokenKind::DESC,
                    !item->nulls                               ? by_default
                    : kind_of(item->nulls) == TokenKind::FIRST ? first
                                                               : last});
  }
  return keys;
}

}  // namespace dtplan::sql::build

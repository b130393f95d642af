#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "knowledge/types.h"
#include "sql/build/builder.h"
#include "sql/strings.h"

namespace dtplan::sql::build {
namespace {

using enum TokenKind;

std::vector<std::string> bracketed_names(const Input& input, const Grammar::GroupContext* group) {
  std::vector<std::string> names;
  for (const auto* token : group->items) {
    if (kind_of(token) != COMMA) names.push_back(fold_identifier(input.text(token)));
  }
  return names;
}

Span find_rely(const Input& input, std::span<Grammar::TraitContext* const> traits) {
  for (const auto* trait : traits) {
    if (kind_of(trait->start) == RELY) return input.span(trait);
  }
  return {};
}

// The grammar takes any words for a column's traits, so `a INT b INT` would be read as one column.
void refuse_missing_comma(const Input& input, std::span<Grammar::TraitContext* const> traits) {
  const auto word_at = [&](std::size_t i) {
    const bool is_name =
        i < traits.size() && traits[i]->start == traits[i]->stop && kind_of(traits[i]->start) == IDENTIFIER;
    return is_name ? upper(input.text(traits[i]->start)) : "";
  };
  for (std::size_t i = 1; i + 1 < traits.size(); ++i) {
    const std::string name = word_at(i);
    // A placeholder may hold the comma.
    if (has_placeholder(name) || has_placeholder(input.text(traits[i - 1]))) continue;
    if (name.empty() || name == "DEFAULT" || name == "REFERENCES" || word_at(i + 2) == "ZONE" ||
        !knowledge::named_type(word_at(i + 1)).is_known())
      continue;
    const Token& token = token_of(traits[i]->start);
    throw SyntaxError{token.begin, token.end, fmt("expected a comma before `{}`", input.text(traits[i]->start))};
  }
}

}  // namespace

ast::Option option(const Input& input, const Grammar::OptionContext* node) {
  const Grammar::OptionValueContext* given = node->given;
  ast::Option result{.key = input.name(node->key), .value = std::string(input.text(given)), .span = input.span(node)};
  if (kind_of(given->start) == STRING) result.value = string_content(result.value);
  if (kind_of(given->start) == VARIABLE)
    result.computed = {{.text = upper(result.value.substr(1)), .is_variable = true}};
  if (given->name && given->name->fromText) {
    const ast::ObjectName name = object_name(input, given->name);
    result.computed = name.computed;
    if (!name.parts.empty()) result.value = quote_identifier(name.parts.back());
  }
  return result;
}

ast::Policy::Kind policy_kind(TokenKind kind) {
  using enum ast::Policy::Kind;
  switch (kind) {
    case MASKING_POLICY: return masking;
    case ROW_ACCESS_POLICY: return row_access;
    case PROJECTION_POLICY: return projection;
    case AGGREGATION_POLICY: return aggregation;
    default: return other;
  }
}

ast::Policy policy(const Input& input, const Grammar::PolicyContext* node) {
  return {.kind = policy_kind(kind_of(node->kind)), .name = object_name(input, node->name)};
}

std::optional<ast::DataType> leading_type(const Input& input, std::span<Grammar::TraitContext* const> traits) {
  if (traits.empty() || kind_of(traits.front()->start) != IDENTIFIER) return std::nullopt;
  const Grammar::GroupContext* brackets = traits.size() > 1 ? traits[1]->bracketed : nullptr;
  const std::size_t tail = brackets ? 2 : 1;
  ast::DataType type = data_type(
      input, traits.front()->start,
      brackets ? std::span<const antlr4::Token* const>(brackets->items) : std::span<const antlr4::Token* const>(),
      brackets != nullptr, tail < traits.size() ? traits[tail]->start : nullptr);
  const bool has_tail = tail < traits.size() && kind_of(traits[tail]->start) == TYPE_TAIL;
  type.span.end = input.span(traits[has_tail ? tail : tail - 1]).end;
  return type;
}

void add_traits(const Input& input, const std::string& column, std::span<Grammar::TraitContext* const> traits,
                ast::Properties& properties) {
  for (const auto* trait : traits) {
    const TokenKind kind = kind_of(trait->start);
    if (trait->policyName)
      properties.policies.push_back({policy_kind(kind), object_name(input, trait->policyName), column});
    if (kind == PRIMARY_KEY || kind == UNIQUE) {
      properties.keys.push_back(
          {.primary = kind == PRIMARY_KEY, .columns = {column}, .rely = find_rely(input, traits)});
    }
  }
}

void add_element(const Input& input, const Grammar::TableElementContext* node, ast::Properties& properties) {
  if (node->name) {
    refuse_missing_comma(input, node->traits);
    ast::ColumnDefinition& column =
        properties.columns.emplace_back(input.identifier(node->name), leading_type(input, node->traits));
    for (const auto [trait, next] : std::views::zip(node->traits, node->traits | std::views::drop(1))) {
      if (kind_of(trait->start) == COLLATE) column.collation = lower(unquoted(input.text(next)));
      column.is_virtual |= kind_of(trait->start) == AS && !equal_ignoring_case(input.text(next), "IDENTITY");
      column.not_null |= kind_of(trait->start) == NOT && kind_of(next->start) == NULL_;
    }
    add_traits(input, properties.columns.back().name.name, node->traits, properties);
    return;
  }
  const auto& traits = node->key->traits;
  const TokenKind kind = kind_of(node->key->kind);
  if ((kind != PRIMARY_KEY && kind != UNIQUE) || traits.empty() || !traits.front()->bracketed) return;
  properties.keys.push_back({.primary = kind == PRIMARY_KEY,
                             .columns = bracketed_names(input, traits.front()->bracketed),
                             .rely = find_rely(input, traits)});
}

void add_clause(const Input& input, const Grammar::ClauseContext* node, ast::Properties& properties) {
  if (node->setting) properties.options.push_back(option(input, node->setting));
  if (node->flag) properties.flags.push_back({fold_identifier(input.text(node->flag)), input.span(node->flag)});
  if (node->attached) properties.policies.push_back(policy(input, node->attached));
  if (!node->elements.empty()) properties.column_list = input.span(node);
  if (properties.columns.empty()) properties.columns.reserve(node->elements.size());
  for (const auto* element : node->elements) add_element(input, element, properties);
  if (node->frozen) {
    properties.frozen_keyword = input.span(node->frozen);
    properties.frozen =
        boxed(node->nested ? subquery_expression(input, node->nested) : expression(input, node->condition));
  }
  if (kind_of(node->start) == BACKFILL_FROM) properties.backfill = input.span(node);
  if (kind_of(node->start) == CLUSTER_BY) properties.cluster_by = input.span(node->start);
  if (kind_of(node->start) == START) properties.start_at = input.span(node);
}

}  // namespace dtplan::sql::build

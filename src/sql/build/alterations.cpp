#include "base/name.h"
#include "base/text.h"
#include "sql/build/builder.h"
#include "sql/strings.h"

namespace dtplan::sql::build {
namespace {

using enum TokenKind;
using Change = ast::Alter::Change;

void add_unset(const Input& input, const Grammar::AnythingContext* node, Change& change) {
  for (const auto* token : node->items) {
    const TokenKind kind = kind_of(token);
    if (kind == FROZEN_WHERE || equal_ignoring_case(input.text(token), "FROZEN") ||
        equal_ignoring_case(input.text(token), "IMMUTABLE")) {
      change.unfreezes = true;
    } else if (kind == AGGREGATION_POLICY) {
      change.removed_policies.push_back({.kind = policy_kind(kind)});
    } else if (kind == TAG || kind == CONTACT) {
      return;
    } else if (kind != COMMA) {
      change.unset.push_back(upper(input.text(token)));
    }
  }
}

void add_removal(const Input& input, const Grammar::RemovalContext* node, Change& change) {
  for (const auto* column : node->columns) change.dropped_columns.push_back(input.name(column));
  change.guards_columns = node->guard != nullptr;
  const TokenKind kind = kind_of(node->kind);
  if (kind == PRIMARY_KEY) change.key_relied_on = false;
  change.drops_key = kind == PRIMARY_KEY || kind == UNIQUE || kind == CONSTRAINT;
  if (kind == OTHER_POLICY) change.removed_policies.push_back({.kind = policy_kind(kind)});
  if (kind == ROW_ACCESS_POLICY || kind == ALL) {
    change.removed_policies.push_back({.kind = ast::Policy::Kind::row_access,
                                       .name = node->name ? object_name(input, node->name) : ast::ObjectName{}});
  }
}

void add_column_change(const Input& input, const Grammar::ColumnChangeContext* node, Change& change) {
  const std::span<Grammar::TraitContext* const> traits = node->traits;
  const std::string column = node->name ? input.name(node->name) : "";
  for (std::size_t i = 0; i < traits.size(); ++i) {
    const std::string word = upper(input.text(traits[i]->start));
    if (!node->name && (word == "RELY" || word == "NORELY")) change.key_relied_on = word == "RELY";
    change.alters_columns |= word == "NULL";
    // ALTER COLUMN c VARCHAR(9) needs no TYPE.
    if (i == 0 && node->name && word != "TYPE" && word != "DATA" && leading_type(input, traits))
      change.retyped_columns.push_back({{column, {}}, leading_type(input, traits)});
    if (word == "TYPE") change.retyped_columns.push_back({{column, {}}, leading_type(input, traits.subspan(i + 1))});
    if (word == "UNSET" && traits[i]->start != traits[i]->stop) {
      change.removed_policies.push_back({.kind = policy_kind(kind_of(traits[i]->stop)), .column = column});
    }
  }
  if (node->name) add_traits(input, column, traits, change.added);
}

Change alteration_change(const Input& input, const Grammar::AlterationContext* node) {
  Change result;
  if (node->from) result.renamed_column = {input.name(node->from), input.name(node->to)};
  if (node->condition) result.body = expression(input, node->condition);
  if (kind_of(node->start) == CLUSTER_BY) result.added.cluster_by = input.span(node->start);
  if (node->unset) add_unset(input, node->unset, result);
  if (node->removed) add_removal(input, node->removed, result);
  for (const auto* attached : node->attached) result.added.policies.push_back(policy(input, attached));
  for (const auto* clause : node->clauses) {
    if (kind_of(clause->start) == TAG) break;  // the `name = value` pairs after it are tags too
    add_clause(input, clause, result.added);
  }
  for (const auto* addition : node->added) {
    add_element(input, addition->element, result.added);
    result.guards_columns |= addition->guard != nullptr;
  }
  for (const auto* changed : node->changed) add_column_change(input, changed, result);
  result.alters_columns |= result.renamed_column || !result.dropped_columns.empty() || !result.added.columns.empty() ||
                           !result.retyped_columns.empty();
  return result;
}

// The grammar leaves what follows the first name as plain tokens: `, b, c REFRESH COPY SESSION`.
std::vector<ast::ObjectName> refreshed_tables(const ast::ObjectName& first, std::string_view rest, Span span) {
  std::vector<ast::ObjectName> names = {first};
  TokenKind before = end_of_text;
  for (const Token& token : tokens_of(rest)) {
    const std::string_view text = token.in(rest);
    const bool in_name = before == COMMA || before == DOT;
    if (!in_name && equal_ignoring_case(text, "REFRESH")) return names;
    if (before == end_of_text && token.kind != COMMA) break;
    if (token.kind == COMMA) {
      names.push_back({.span = span});
    } else if (token.kind == STRING) {  // in IDENTIFIER()
      names.back().parts = split_name(string_content(text));
    } else if (in_name) {
      names.back().parts.push_back(token.kind == DOT ? "PUBLIC" : fold_identifier(text));
    }
    before = token.kind;
  }
  return {};
}

}  // namespace

ast::Alter alter(const Input& input, const Grammar::AlterContext* node, ast::ObjectKind kind) {
  ast::Alter result{.kind = kind, .name = object_name(input, node->name), .if_exists = node->guard != nullptr};
  const Grammar::AlterationContext* action = node->action;
  const std::string words = upper(input.text(action));
  if (action->target && kind_of(action->start) == RENAME) {
    result.action = ast::Alter::Rename{object_name(input, action->target)};
  } else if (action->target) {
    result.action = ast::Alter::Swap{object_name(input, action->target)};
  } else if (words == "SUSPEND" || words == "RESUME") {
    result.action = ast::Alter::Suspend{words == "SUSPEND"};
  } else {
    Change changed = alteration_change(input, action);
    if (kind <= ast::ObjectKind::dynamic_table && (words.starts_with("REFRESH") || words.starts_with(',')))
      changed.refreshed = refreshed_tables(result.name, input.text(action), input.span(action));
    result.action = std::move(changed);
  }
  return result;
}

}  // namespace dtplan::sql::build

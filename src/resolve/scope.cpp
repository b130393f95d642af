#include "resolve/scope.h"

#include <algorithm>

#include "base/placeholder.h"

namespace dtplan::resolve {

Value as_seen_in(Value value, int table) {
  value.reads_column = value.is_column = true;
  value.aggregated = value.windowed = value.outer_marked = value.side_unknown = false;
  value.first_table = value.last_table = table;
  value.select_only_call = -1;
  return value;
}

Scope::Lookup Scope::find(const ast::Column& column, bool prefer_alias) const {
  for (const Scope* scope = this; scope; scope = scope->outer) {
    Lookup found = scope->find_here(column, prefer_alias);
    if (!found.value) continue;
    if (scope != this && !tables.empty()) found.value->first_table = found.value->last_table = -1;
    return found;
  }
  return {};
}

Scope::Lookup Scope::find_here(const ast::Column& column, bool prefer_alias) const {
  const bool qualified = !column.qualifier.empty();
  if (!qualified && std::ranges::contains(parameters, column.name))
    return {Value{.identity = mix(0, column.name), .reads_column = true}};
  const Column* alias = aliases && !qualified ? aliases->find(column.name) : nullptr;
  if (alias && prefer_alias) return {alias->value, true};

  std::optional<Value> possible;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const auto& [name, relation] = tables[i];
    if (qualified && name != column.qualifier.back() && !has_placeholder(name)) continue;
    if (const Column* known = relation->find(column.name)) return {as_seen_in(known->value, static_cast<int>(i))};
    if (!relation->open) continue;
    const bool ambiguous = possible.has_value();
    possible = as_seen_in({.identity = mix(*relation->open, column.name)}, static_cast<int>(i));
    possible->side_unknown = ambiguous;
  }
  if (alias) return {alias->value, true};
  return {possible};
}

}  // namespace dtplan::resolve

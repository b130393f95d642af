#include "resolve/bind/star.h"

#include "base/placeholder.h"
#include "base/text.h"
#include "resolve/bind/binder.h"

namespace dtplan::resolve {

bool matches_ilike(std::string_view name, std::string_view pattern) {
  std::size_t at = 0;
  std::size_t in_pattern = 0;
  std::optional<std::pair<std::size_t, std::size_t>> last_wildcard;
  while (at < name.size()) {
    const char wanted = in_pattern < pattern.size() ? pattern[in_pattern] : '\0';
    if (wanted == '%') {
      last_wildcard = {at, ++in_pattern};
    } else if ((wanted == '_' && starts_character(name[at])) || (wanted != '\0' && upper(wanted) == upper(name[at]))) {
      ++at;
      while (wanted == '_' && at < name.size() && !starts_character(name[at])) ++at;
      ++in_pattern;
    } else if (last_wildcard) {
      at = ++last_wildcard->first;
      in_pattern = last_wildcard->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', in_pattern) == std::string_view::npos;
}

std::vector<const ast::Identifier*> named_by(const ast::Star& star) {
  std::vector<const ast::Identifier*> names;
  names.reserve(star.excluded.size() + star.replaced.size() + star.renamed.size());
  for (const ast::Identifier& name : star.excluded) names.push_back(&name);
  for (const ast::Identifier& name : star.replaced) names.push_back(&name);
  for (const auto& [from, to] : star.renamed) names.push_back(&from);
  return names;
}

// Returns the qualifier or the EXCLUDE, REPLACE and RENAME names that match nothing.
Expressions Binder::expand_star(const ast::Expression& node, Scope& scope, std::vector<std::uint32_t>& open_sources) {
  const auto& star = *node.as<ast::Star>();
  const ScanId output = scope.block;
  FlatSet<std::string_view> excluded;
  FlatMap<std::string_view, ExpressionId> replaced;
  FlatMap<std::string_view, const ast::Identifier*> renamed;
  for (const ast::Identifier& name : star.excluded) excluded.insert(name.name);
  for (std::size_t i = 0; i < star.replaced.size(); ++i)
    replaced.emplace(star.replaced[i].name, expression(star.replacements[i], scope));
  for (const auto& [from, to] : star.renamed) renamed.emplace(from.name, &to);

  const auto add = [&](ColumnRef reference) {
    const std::string_view name = tree_[reference.column].name;
    if (excluded.contains(name) || (star.pattern && !matches_ilike(name, *star.pattern))) return;
    reference.via = ColumnRef::Via::star;
    const auto value = replaced.find(name);
    Column column{
        .name = name,
        .span = node.span,
        .value = value != replaced.end() ? value->second : add_expression(scope, node.span, &node, reference)};
    if (const auto to = renamed.find(name); to != renamed.end())
      std::tie(column.name, column.span) = std::tie(to->second->name, to->second->span);
    add_column(output, std::move(column));
  };

  // A bare `*` lists the columns of USING first, and once.
  const bool is_bare = star.qualifier.empty();
  FlatSet<ColumnId> listed_first;
  for (const auto& [name, reference] : is_bare ? std::span(scope.shared) : decltype(std::span(scope.shared))()) {
    listed_first.insert(reference.column);
    add(reference);
  }
  // A placeholder in EXCLUDE, REPLACE, RENAME or ILIKE could match any column.
  const std::vector<const ast::Identifier*> named = named_by(star);
  bool open = scope.vague || (star.pattern && (has_placeholder(*star.pattern) || star.pattern->contains('\\'))) ||
              std::ranges::any_of(named, [](const ast::Identifier* name) { return has_placeholder(name->name); });
  const bool lists_columns = !open || named.empty();
  bool has_source = false;
  for (std::uint32_t i = 0; i < scope.from.sources.size(); ++i) {
    if (!is_bare && !is_named_by(scope.from.sources[i], star.qualifier)) continue;
    has_source = true;
    const ScanId source = scope.from.sources[i].scan;
    const bool fits = lists_columns && has_room_for(tree_[source].columns.size());
    open |= tree_[source].open || !fits;
    if (tree_[source].open) open_sources.push_back(i);
    tree_.scans[output].rests_on_table |= tree_[source].rests_on_table;
    for (const ColumnId column : fits ? std::span(tree_[source].columns) : std::span<const ColumnId>()) {
      if (!is_bare || (!scope.hidden.contains(column) && !listed_first.contains(column)))
        add({.column = column, .block = output, .source = i});
    }
  }
  tree_.scans[output].open |= open || !has_source;

  Expressions in_vain;
  if (!has_source && !is_bare) {
    const ast::Column any{star.qualifier, "*"};
    if (!has_placeholder(star.qualifier.back()) && !could_supply(any, &scope) &&
        !candidates(any, scope, {}).has_source && !scope.outer)
      in_vain.push_back(add_name(scope, node.span, &node, missing(any, scope)));
    return in_vain;
  }
  for (const ast::Identifier* name : open ? decltype(named)() : named) {
    const ast::Column column{star.qualifier, name->name};
    if (candidates(column, scope, {}).first) continue;
    Unbound unbound = missing(column, scope);
    unbound.name = name->name;
    unbound.qualifier_length = 0;
    in_vain.push_back(add_name(scope, name->span, nullptr, unbound));
  }
  return in_vain;
}

// Call this last, once the other clauses have added the unlisted columns that they name.
void Binder::pass_unknown_columns(const ast::Select& node, const Scope& scope,
                                  std::span<const std::uint32_t> open_sources) {
  if (open_sources.empty()) return;
  FlatSet<std::string_view> changed;
  bool is_picked = false;
  for (const ast::SelectItem& item : node.items) {
    const auto* star = item.value.as<ast::Star>();
    if (!star) continue;
    for (const ast::Identifier* name : named_by(*star)) changed.insert(name->name);
    is_picked |= star->pattern != nullptr;
  }
  for (const auto& [name, reference] : scope.shared) changed.insert(name);
  if (is_picked || scope.vague) return;
  for (const std::uint32_t source : open_sources) {
    pass_unlisted(scope.block, scope.from.sources[source].scan,
                  [&](std::string_view name) { return !changed.contains(name); });
  }
  if (open_sources.size() == 1 && changed.empty())
    open_inputs_[scope.block] = scope.from.sources[open_sources.front()].scan;
}

}  // namespace dtplan::resolve

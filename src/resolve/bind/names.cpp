// Looks up column names: first among the columns of FROM, then the select list's aliases, then in the enclosing query.
// Only ORDER BY tries the select list first.
#include "base/placeholder.h"
#include "base/text.h"
#include "resolve/bind/binder.h"

namespace dtplan::resolve {
namespace {

using Why = Unbound::Why;

// Suggestions cost a pass over every column, so a statement that is wrong throughout gets only the first few.
constexpr std::size_t most_suggestions = 20;

bool is_pseudocolumn(const ast::Column& column) {
  return column.name.starts_with("METADATA$") || column.name.starts_with('$') ||
         (column.qualifier.empty() && (column.name == "DEFAULT" || column.name == "CONNECT_BY_ISLEAF"));
}

// A function such as CURRENT_DATE can be written without brackets, and then looks like a column.
bool may_be_keyword(const ast::Column& column) {
  if (!column.qualifier.empty()) return false;
  const knowledge::Function* function =
      column.name.starts_with("CURRENT_") ? knowledge::built_in_function(column.name) : nullptr;
  return function != nullptr;
}

bool is_parameter(const ast::Column& column, const Scope* scope) {
  for (; scope && column.qualifier.empty(); scope = scope->outer) {
    if (std::ranges::contains(scope->parameters, column.name)) return true;
  }
  return false;
}

// An item with no alias is named after its text, as in "COUNT(*)".
bool may_be_text_of_item(const Tree& tree, const ast::Column& column, const Scope* scope) {
  const auto has_unnamed = [&](ScanId scan) {
    return std::ranges::any_of(tree[scan].columns, [&](ColumnId id) { return tree[id].name.empty(); });
  };
  const bool is_text = quote_identifier(column.name) != column.name || column.name == "NULL" || column.name == "TRUE" ||
                       column.name == "FALSE";
  for (; scope && is_text; scope = scope->outer) {
    if (has_unnamed(scope->block) || std::ranges::any_of(scope->from.sources, has_unnamed, &Source::scan)) return true;
  }
  return false;
}

}  // namespace

bool is_named_by(const Source& source, std::span<const std::string> qualifier) {
  if (source.alias != qualifier.back()) return false;
  const auto* named = source.syntax ? std::get_if<ast::NamedTable>(&source.syntax->source) : nullptr;
  if (!named || source.has_alias) return true;
  const auto& parts = named->name.parts;
  for (std::size_t back = 2; back <= std::min(parts.size(), qualifier.size()); ++back) {
    const std::string& own = parts[parts.size() - back];
    const std::string& wanted = qualifier[qualifier.size() - back];
    if (!own.empty() && !wanted.empty() && own != wanted && !has_placeholder(own) && !has_placeholder(wanted))
      return false;
  }
  return true;
}

Binder::Meaning Binder::meaning_of(const ast::Column& name, Scope& scope) {
  if (has_placeholder(name.name) || (!name.qualifier.empty() && has_placeholder(name.qualifier.back())))
    return Unbound{.why = Why::placeholder, .name = name.name};
  if (is_pseudocolumn(name) || may_be_keyword(name)) return Unbound{.why = Why::pseudocolumn, .name = name.name};
  for (Scope* at = &scope; at; at = at->outer) {
    if (at->select && at->select->connect_by && name.name == "LEVEL")
      return Unbound{.why = Why::pseudocolumn, .name = name.name};
    auto meaning = meaning_in(name, *at);
    if (!meaning) continue;
    // It is not known whether a parameter or a column of the same name takes precedence.
    if (std::holds_alternative<Variable>(*meaning) || !is_parameter(name, at)) return *meaning;
    auto* column = std::get_if<ColumnRef>(&*meaning);
    if (!column) return Unbound{.name = name.name};
    column->doubtful = true;
    return *column;
  }
  const bool may_be_item = missing_names_ < most_suggestions && may_be_text_of_item(tree_, name, &scope);
  return may_be_item ? Unbound{.name = name.name} : missing(name, scope);
}

std::optional<Binder::Meaning> Binder::meaning_in(const ast::Column& name, Scope& scope) {
  const bool is_bare = name.qualifier.empty();
  if (is_bare && std::ranges::contains(scope.parameters, name.name)) return Variable{};
  Candidates found = candidates(name, scope, scope.nearest);
  if (!found.first && found.open == 0 && (scope.nearest.begin > 0 || scope.nearest.end < scope.from.sources.size())) {
    found = candidates(name, scope, {});
    if (found.several) return Unbound{.name = name.name};
  }
  if (!is_bare) return meaning_among(name, scope, found);

  const auto as_item = [&](const Found& item, bool doubtful) {
    const bool rests_on_table = std::ranges::any_of(
        scope.from.sources, [&](const Source& source) { return tree_[source.scan].rests_on_table; });
    return ColumnRef{item.column, ColumnRef::Via::alias, doubtful, scope.block, 0, rests_on_table};
  };
  const bool may_be_column = found.first || found.open > 0 || scope.vague;
  const bool needs_item = scope.select && (scope.clause == Clause::order_by || !found.first || found.several);
  auto item = needs_item ? find_column(scope.block, name.name) : std::nullopt;
  if (item && !tree_[item->column].value) item.reset();
  if (item && scope.clause == Clause::order_by)
    return as_item(*item, item->repeated || (scope.in_expression && may_be_column && is_alias(item->column)));

  const auto shared = std::ranges::find(scope.shared, name.name, [](const auto& entry) { return entry.first; });
  if (shared != scope.shared.end() && (found.first || found.open > 0)) return shared->second;
  if (item && is_alias(item->column)) {
    // It is not known whether an alias resolves a name that two tables both have.
    if (found.several) return as_item(*item, true);
    if (!item->repeated || may_be_column) return as_item(*item, may_be_column);
    return Unbound{.why = Why::ambiguous, .rests_on_table = as_item(*item, false).rests_on_table, .name = name.name};
  }
  return meaning_among(name, scope, found);
}

std::optional<Binder::Meaning> Binder::meaning_among(const ast::Column& name, Scope& scope, const Candidates& found) {
  const bool is_bare = name.qualifier.empty();
  if (found.first) {
    ColumnRef reference = *found.first;
    const bool may_be_shared = is_bare && scope.from.joins_on_names;
    if (found.several && !may_be_shared && !is_alias_ahead(name, scope))
      return Unbound{.why = Why::ambiguous, .rests_on_table = found.rests_on_table, .name = name.name};
    reference.doubtful = found.several || (may_be_shared && found.open > 0);
    return reference;
  }
  if (found.open > 1 || (scope.vague && found.open == 0)) return Unbound{.name = name.name};
  if (found.open == 0) {
    return is_alias_ahead(name, scope) ? std::optional(Unbound{.why = Why::alias_ahead, .name = name.name})
                                       : std::nullopt;
  }
  const Source& source = scope.from.sources[found.last_open];
  const bool doubtful = scope.vague || is_alias_ahead(name, scope) || could_supply(name, scope.outer) ||
                        (!is_bare && source.alias != name.qualifier.back());
  const ColumnId column = assume_column(source.scan, name.name, doubtful ? Presence::assumed : Presence::proven);
  return ColumnRef{column, ColumnRef::Via::name, doubtful, scope.block, found.last_open};
}

Binder::Candidates Binder::candidates(const ast::Column& name, const Scope& scope, Scope::Range range) {
  Candidates found;
  const auto& sources = scope.from.sources;
  const bool is_bare = name.qualifier.empty();
  // A table named by a placeholder or a variable may match any qualifier that no other table matches.
  for (const bool by_guess : {false, true}) {
    for (std::uint32_t i = range.begin; i < std::min<std::size_t>(range.end, sources.size()); ++i) {
      const Source& source = sources[i];
      if (by_guess ? !has_placeholder(source.alias) : !is_bare && !is_named_by(source, name.qualifier)) continue;
      found.has_source = true;
      const auto column = by_guess ? std::nullopt : find_column(source.scan, name.name);
      if (column && tree_[column->column].presence != Presence::assumed) {
        found.several |= column->repeated || (found.first && is_bare);
        found.rests_on_table |= tree_[source.scan].rests_on_table;
        if (!found.first) found.first = {.column = column->column, .block = scope.block, .source = i};
      } else if (tree_[source.scan].open || by_guess) {
        ++found.open;
        found.last_open = i;
      }
    }
    if (found.has_source) break;
  }
  return found;
}

bool Binder::could_supply(const ast::Column& name, Scope* scope) {
  for (; scope; scope = scope->outer) {
    if (scope->last_resort) continue;
    const Candidates found = candidates(name, *scope, {});
    if (found.first || found.open > 0 || scope->vague) return true;
    if (!name.qualifier.empty()) continue;
    if (std::ranges::contains(scope->parameters, name.name) || (scope->select && find_column(scope->block, name.name)))
      return true;
  }
  return false;
}

bool Binder::is_alias_ahead(const ast::Column& name, Scope& scope) {
  const bool sees_all = scope.in_window || scope.clause == Clause::from || scope.clause == Clause::join_condition;
  if (!scope.select || !sees_all || !name.qualifier.empty()) return false;
  if (!scope.all_aliases) {
    scope.all_aliases.emplace();
    for (const ast::SelectItem& item : scope.select->items) {
      if (item.alias) scope.all_aliases->insert(item.alias->name);
    }
  }
  return scope.all_aliases->contains(name.name);
}

bool Binder::is_alias(ColumnId item) const {
  const Expression& value = tree_[*tree_[item].value];
  return !value.is_name() || value.span != tree_[item].span ||
         (value.as<ColumnRef>() && tree_[value.as<ColumnRef>()->column].name != tree_[item].name);
}

Unbound Binder::missing(const ast::Column& name, const Scope& scope, Scope::Range range) {
  const bool is_bare = name.qualifier.empty();
  Unbound result{.why = Why::missing, .name = is_bare ? name.name : keep(name.qualifier.back() + '.' + name.name)};
  result.qualifier_length = static_cast<std::uint32_t>(result.name.size() - name.name.size());
  const bool suggests = ++missing_names_ <= most_suggestions;
  std::vector<std::string> names;
  for (const Scope* at = &scope; at; at = at->outer, range = {}) {
    const auto& sources = at->from.sources;
    for (std::uint32_t i = range.begin; i < std::min<std::size_t>(range.end, sources.size()); ++i) {
      const Scan& scan = tree_[sources[i].scan];
      const bool is_meant = is_bare || sources[i].alias == name.qualifier.back();
      result.rests_on_table |= is_meant && scan.rests_on_table;
      if (!suggests || (!is_bare && sources[i].alias.empty())) continue;
      // A common mistake is to qualify a column with the table's name when the table has an alias.
      if (!is_meant && (scan.open || find_column(scan.id, name.name)) && result.nearest.empty())
        result.nearest = keep(fmt("{}.{}", sources[i].alias, name.name));
      for (const ColumnId column : is_meant ? std::span(scan.columns) : std::span<const ColumnId>())
        names.emplace_back(tree_[column].name);
    }
    if (!at->select || !is_bare || !suggests) continue;
    for (const ColumnId column : tree_[at->block].columns) names.emplace_back(tree_[column].name);
  }
  std::erase_if(names, [&](const std::string& other) { return other.empty() || other == name.name; });
  // The account may set QUOTED_IDENTIFIERS_IGNORE_CASE, so a mismatch in letter case alone is only likely an error.
  const auto twin =
      std::ranges::find_if(names, [&](const auto& other) { return equal_ignoring_case(other, name.name); });
  result.rests_on_table |= twin != names.end() || !suggests;
  const std::vector<std::string> near = twin != names.end() ? std::vector{*twin} : dtplan::nearest(name.name, names);
  if (!near.empty() && (twin != names.end() || name.name.size() > 2))
    result.nearest = keep((is_bare ? "" : name.qualifier.back() + '.') + quote_identifier(near.front()));
  return result;
}

}  // namespace dtplan::resolve

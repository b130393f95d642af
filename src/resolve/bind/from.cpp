#include "base/overloaded.h"
#include "base/placeholder.h"
#include "resolve/bind/binder.h"

namespace dtplan::resolve {
namespace {

using JoinKind = ast::Join::Kind;

std::uint32_t source_count(const Scope& scope) { return static_cast<std::uint32_t>(scope.from.sources.size()); }

void mark_padded(const Join& join, std::span<Source> sources) {
  const JoinKind kind = join.syntax->kind;
  const bool pads_left = kind == JoinKind::right || kind == JoinKind::full;
  const bool pads_right = kind == JoinKind::left || kind == JoinKind::full || kind == JoinKind::asof;
  // In `a, b RIGHT JOIN c` it is not known whether `a` can be padded with NULLs too, so assume that it can.
  for (std::uint32_t i = pads_left ? 0 : join.first_right; i < (pads_right ? join.end_right : join.first_right); ++i)
    sources[i].padded = true;
}

}  // namespace

// Binds the ON conditions after all tables, since in `a JOIN b JOIN c ON ... ON ...` the first join's ON may name c.
void Binder::bind_from(const ast::JoinTree& node, Scope& scope) {
  join_tree(node, scope);
  for (Join& join : scope.from.joins) {
    scope.nearest = {join.first_left, join.end_right};
    join.conditions = conditions(join.syntax->on.get(), scope, Clause::join_condition);
    if (join.syntax->match_condition) join.match_condition = expression(*join.syntax->match_condition, scope);
  }
  scope.nearest = {};
}

void Binder::join_tree(const ast::JoinTree& node, Scope& scope) {
  std::uint32_t first_left = source_count(scope);
  for (const ast::Join& syntax : node.joins) {
    Join join{.syntax = &syntax, .first_left = first_left, .first_right = source_count(scope)};
    if (syntax.kind == JoinKind::comma) first_left = join.first_right;
    scope.clause = Clause::from;
    join.right = table_reference(syntax.table, scope);
    join.end_right = source_count(scope);
    if (syntax.natural || !syntax.using_columns.empty()) share_names(join, scope);
    mark_padded(join, scope.from.sources);
    scope.from.joins.push_back(std::move(join));
  }
}

void Binder::share_names(Join& join, Scope& scope) {
  scope.from.joins_on_names = true;
  scope.clause = Clause::join_condition;
  const Scope::Range right{join.first_right, join.end_right};
  const auto left_of = [&](const ast::Column& name) {
    const Candidates near = candidates(name, scope, {join.first_left, join.first_right});
    return near.first || near.open > 0 ? near : candidates(name, scope, {0, join.first_right});
  };
  const auto side = [&](const ast::Column& name, std::string_view kept, const Candidates& found,
                        Scope::Range range) -> Meaning {
    if (found.first) return *found.first;
    if (found.open == 1 && !has_placeholder(kept)) {
      const ColumnId column = assume_column(scope.from.sources[found.last_open].scan, kept, Presence::proven);
      return ColumnRef{.column = column, .block = scope.block, .source = found.last_open};
    }
    Unbound unbound = found.open > 0 || scope.vague || has_placeholder(kept) ? Unbound{} : missing(name, scope, range);
    unbound.name = kept;
    return unbound;
  };
  const auto share = [&](std::string_view kept, Span span) {
    const ast::Column name{.name = std::string(kept)};
    const auto earlier = std::ranges::find(scope.shared, kept, [](const auto& entry) { return entry.first; });
    const bool was_shared = earlier != scope.shared.end() && earlier->second.source < join.first_right;
    const Meaning first = was_shared ? earlier->second : side(name, kept, left_of(name), {0, join.first_right});
    const Meaning second = side(name, kept, candidates(name, scope, right), right);
    join.shared.push_back(add_name(scope, span, nullptr, first));
    join.shared.push_back(add_name(scope, span, nullptr, second));
    const auto* from_left = std::get_if<ColumnRef>(&first);
    const auto* from_right = std::get_if<ColumnRef>(&second);
    if (from_left) scope.hidden.insert(from_left->column);
    if (from_right) scope.hidden.insert(from_right->column);
    if (!from_left && !from_right) return;
    ColumnRef meant = from_right && (!from_left || join.syntax->kind == JoinKind::right) ? *from_right : *from_left;
    // After FULL JOIN ... USING (id), `id` is whichever side is not NULL, so it is no single column.
    meant.doubtful |= !from_left || !from_right || join.syntax->kind == JoinKind::full;
    if (earlier != scope.shared.end()) {
      earlier->second = meant;
    } else {
      scope.shared.emplace_back(kept, meant);
    }
  };
  for (const ast::Identifier& name : join.syntax->using_columns) share(name.name, name.span);
  for (std::uint32_t i = right.begin; join.syntax->natural && i < right.end; ++i) {
    for (const ColumnId column : std::vector(tree_[scope.from.sources[i].scan].columns)) {
      const std::string_view name = tree_[column].name;
      if (left_of({.name = std::string(name)}).first) share(name, join.syntax->keyword);
    }
  }
}

// Returns null for `(a JOIN b)` with no alias, whose tables are added to the scope one by one.
std::optional<ScanId> Binder::table_reference(const ast::TableReference& node, Scope& scope) {
  if (const auto* nested = std::get_if<ast::JoinTree>(&node.source); nested && node.modifiers.empty()) {
    join_tree(*nested, scope);
    return std::nullopt;
  }
  Source source{.syntax = &node, .span = node.span};
  const auto own_name = [&](const ast::ObjectName& name) {
    source.alias = name.parts.empty() ? keep(environment_.owner.session.written(name).object) : name.parts.back();
    source.span = name.span;
  };
  source.scan = std::visit(Overloaded{
                               [&](const ast::NamedTable& table) {
                                 own_name(table.name);
                                 return named_table(table.name);
                               },
                               // Snowflake lets a subquery see the tables on its left even without LATERAL.
                               [&](const ast::DerivedTable& table) {
                                 scope.last_resort = !node.lateral;
                                 const ScanId bound = query(*table.query, scope.is_merge ? nullptr : &scope);
                                 scope.last_resort = false;
                                 return bound;
                               },
                               [&](const ast::TableFunction& function) {
                                 own_name(function.call.function);
                                 return table_function(function.call, node.span, scope);
                               },
                               [&](const ast::Values& rows) { return values(rows, node.span, scope); },
                               [&](const ast::JoinTree& tree) -> ScanId {
                                 Scope inner{.outer = scope.outer, .block = begin_scan(node.span)};
                                 tree_.scans[inner.block].open = true;
                                 bind_from(tree, inner);
                                 const auto& sources = inner.from.sources;
                                 if (sources.size() == 1) share_columns(inner.block, sources.front().scan);
                                 scope.vague |=
                                     sources.size() > 1 || !std::holds_alternative<ast::Alias>(node.modifiers.front());
                                 return finish_scan(inner.block, JoinScan{std::move(inner.from)});
                               },
                               [&](const ast::SpecialSource& special) {
                                 return add_opaque_scan(special.keyword, OpaqueScan::Kind::special);
                               },
                           },
                           node.source);
  for (const auto& modifier : node.modifiers) {
    const auto* alias = std::get_if<ast::Alias>(&modifier);
    if (!alias) {
      source.scan = apply_operator(std::get<ast::TableOperator>(modifier), source, scope.outer);
      continue;
    }
    source = {&node, alias->name.name, alias->name.span, true, false, source.scan};
    if (!alias->columns.empty()) source.scan = add_alias_scan(source.scan, alias->columns, alias->name.span);
    scope.vague |= has_placeholder(alias->name.name);  // the placeholder may expand to more joins
  }
  // In `FROM {{ x }}`, the placeholder may expand to a table with an alias, or to several tables.
  const auto* named = std::get_if<ast::NamedTable>(&node.source);
  if (named && !source.has_alias && named->name.parts.size() == 1 && is_only_placeholder(source.alias))
    scope.vague = true;
  scope.from.sources.push_back(source);
  return source.scan;
}

}  // namespace dtplan::resolve

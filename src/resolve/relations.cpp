#include "resolve/relations.h"

#include "base/placeholder.h"
#include "base/text.h"

namespace dtplan::resolve {
namespace {

using catalog::Object;

Type declared_type(const ast::ColumnDefinition& column) {
  Type type = column.type ? type_of(*column.type) : Type{};
  if (type.family == Type::text) type.collation = column.collation ? std::string_view(*column.collation) : "";
  return type;
}

// Applies ALTER's column changes to columns that come from a query, as in CREATE TABLE AS. The catalog has already
// applied them to declared columns.
void alter_columns(const Object& object, Relation& relation) {
  for (const ast::Alter::Change* change : object.column_changes) {
    std::erase_if(relation.columns,
                  [&](const auto& column) { return std::ranges::contains(change->dropped_columns, column.name); });
    for (Relation::Column& column : relation.columns) {
      for (const ast::ColumnDefinition& retyped : change->retyped_columns) {
        if (retyped.name.name == column.name) column.type = retyped.type ? type_of(*retyped.type) : Type{};
      }
      if (change->renamed_column && change->renamed_column->first == column.name)
        column.name = change->renamed_column->second;
    }
  }
}

void add_declared_columns(const catalog::Catalog& catalog, const RunTimeChanges& changes, const Object& object,
                          Relation& relation) {
  // A default collation affects only columns created after it was set, so if there is one the collation is unknown.
  const bool may_inherit = changes.sets_default_collation || object.definition->copy_of ||
                           catalog.inherited_option(object, "DEFAULT_DDL_COLLATION");
  FlatSet<std::string> computed;
  for (const Relation::Column& column : relation.columns) computed.insert(column.name);
  const auto unlisted =
      std::ranges::find_if(relation.columns, [](const auto& column) { return column.presence != Presence::listed; });
  std::vector<Relation::Column> declared;
  declared.reserve(computed.empty() ? object.columns.size() : 0);
  for (const ast::ColumnDefinition& column : object.columns) {
    if (computed.contains(column.name.name)) continue;
    declared.push_back({.name = column.name.name,
                        .span = column.name.span,
                        .type = declared_type(column),
                        .nullable = !column.not_null,
                        .is_virtual = column.is_virtual});
    if (may_inherit && !column.collation) declared.back().type.collation.reset();
  }
  relation.columns.insert_range(unlisted, declared | std::views::as_rvalue);
}

void add_declared_keys(const Object& object, Relation& relation) {
  for (const ast::Key& key : object.keys) {
    const auto is_masked = [&](const catalog::Policy& policy) {
      return std::ranges::contains(key.columns, policy.column);
    };
    if (!key.rely || std::ranges::any_of(object.policies, is_masked)) continue;
    relation.may_have_key = true;
    if (key.primary && object.kind != catalog::Kind::dynamic_table) relation.key = key.columns;
  }
}

}  // namespace

Relation result_of(const Bound& bound, std::span<const ast::ColumnDefinition> definitions) {
  std::vector<const ast::ColumnDefinition*> column_list;
  for (const ast::ColumnDefinition& column : definitions) {
    if (!column.is_virtual) column_list.push_back(&column);
  }
  const Scan& output = bound.output();
  const bool is_renamed = !column_list.empty();
  Relation relation{.open = output.open && !is_renamed, .rests_on_table = output.rests_on_table && !is_renamed};
  const Keys& keys = bound.keys[output.id];
  const FlatSet<ColumnId> key(keys.unique.begin(), keys.unique.end());
  const auto add = [&](std::optional<ColumnId> id, const ast::ColumnDefinition* listed) {
    Relation::Column& column = relation.columns.emplace_back();
    if (id) {
      const Column& from = bound.tree[*id];
      column = {std::string(from.name),       from.span,     bound.types[*id],
                bound.traits[*id].provenance, from.presence, bound.nullability[*id] == Nullability::nullable};
    }
    if (column.type.family == Type::null) column.type = {};
    if (listed) std::tie(column.name, column.span) = std::tie(listed->name.name, listed->name.span);
    if (listed && listed->type) {
      const auto collation = column.type.collation;
      column.type = declared_type(*listed);
      if (!listed->collation && collation != "") column.type.collation.reset();
    }
    // An unnamed column is named after its text, which we cannot match exactly, so the list counts as incomplete.
    relation.open |= column.name.empty() || has_placeholder(column.name);
    if (id && key.contains(*id)) relation.key.push_back(column.name);
  };
  // If the query has unknown columns, there is no telling which column each name in the column list belongs to.
  const std::size_t placed = is_renamed && output.open ? 0 : output.columns.size();
  relation.columns.reserve(std::max(placed, column_list.size()));
  for (std::size_t i = 0; i < std::max(placed, column_list.size()); ++i)
    add(i < placed ? std::optional(output.columns[i]) : std::nullopt,
        i < column_list.size() ? column_list[i] : nullptr);
  for (const ColumnId id : is_renamed ? std::span<const ColumnId>() : output.unlisted) add(id, nullptr);
  relation.may_have_key = keys.may_have_key || relation.key.size() < keys.unique.size();
  if (relation.key.size() < keys.unique.size()) relation.key.clear();
  return relation;
}

Relation stored_relation(const catalog::Catalog& catalog, const RunTimeChanges& changes, const Object& object,
                         std::optional<Relation> computed) {
  const bool is_refreshed = object.kind == catalog::Kind::dynamic_table;
  const bool is_computed = computed.has_value();
  Relation relation = is_computed ? std::move(*computed) : Relation{.open = !object.columns_complete};
  relation.may_have_key |= !relation.key.empty();
  relation.may_have_key &= is_refreshed;
  relation.key.clear();
  relation.rests_on_table |= !is_refreshed;
  if (is_computed) alter_columns(object, relation);
  // Other statements may write to a table, and an existing NOT NULL can be dropped.
  for (Relation::Column& column : relation.columns) column.nullable |= !is_refreshed;
  add_declared_columns(catalog, changes, object, relation);

  const ast::Option* evolves = object.option("ENABLE_SCHEMA_EVOLUTION");
  const bool is_in_doubt =
      changes.tables.contains(object.name.object) || object.defined_twice || object.session.script->guess;
  relation.open |= is_in_doubt || object.session.script->may_have_more_columns ||
                   (evolves && !equal_ignoring_case(evolves->value, "FALSE"));
  for (Relation::Column& column : relation.columns) {
    column.provenance = {.only_starred = true};
    for (const catalog::Policy& policy : object.policies) {
      if (policy.column == column.name) column.provenance.policy = &policy;
    }
    column.nullable |= is_in_doubt || column.provenance.policy || !object.column_changes.empty();
    column.type.rests_on_table |= !is_refreshed;
    column.type.collation = is_in_doubt ? std::nullopt : column.type.collation;
    if (is_in_doubt && !column.type.is_geospatial() && column.type.family != Type::structured) column.type = {};
    if (is_in_doubt) column.presence = Presence::assumed;
    relation.open |= has_placeholder(column.name);
  }
  add_declared_keys(object, relation);
  return relation;
}

Relation outside_relation(const project::Outside::Table& table) {
  Relation relation{.open = !table.complete, .rests_on_table = true};
  relation.columns.reserve(table.columns.size());
  for (const project::Outside::Column& column : table.columns) {
    Type type = knowledge::named_type(column.type, column.size, column.scale);
    if (!column.size) type.size.reset();
    type.rests_on_table = true;
    relation.columns.push_back(
        {.name = column.name, .type = type, .provenance = {.only_starred = true}, .nullable = column.nullable});
  }
  return relation;
}

}  // namespace dtplan::resolve

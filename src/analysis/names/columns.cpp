#include <algorithm>

#include "analysis/names/names.h"
#include "resolve/facts/lineage.h"

namespace dtplan::analysis::names {
namespace {

using resolve::ColumnId;

constexpr int longest_chain = 400;

std::optional<ColumnId> column_named(const resolve::Tree& tree, const resolve::Scan& scan, std::string_view name) {
  for (const auto* list : {&scan.columns, &scan.unlisted}) {
    for (const ColumnId column : *list) {
      if (tree[column].name == name) return column;
    }
  }
  return std::nullopt;
}

// The input column that this one passes on under the same name, as in `SELECT a` or `SELECT *`. Null if there is none.
std::optional<ColumnId> name_giver(const resolve::Tree& tree, const resolve::Column& column) {
  if (!column.inputs.empty()) {
    const resolve::Column& first = tree[*column.inputs.begin()];
    const bool keeps = first.span == column.span || column.presence != resolve::Presence::listed;
    return keeps && first.name == column.name ? std::optional(*column.inputs.begin()) : std::nullopt;
  }
  if (!column.value) return std::nullopt;
  const resolve::Expression& value = tree[*column.value];
  const auto* reference = value.as<resolve::ColumnRef>();
  if (reference && value.span == column.span && tree[reference->column].name == column.name) return reference->column;
  const auto* select = tree[column.scan].as<resolve::SelectScan>();
  const auto is_its_star = [&](const ast::SelectItem& item) {
    return item.value.span == column.span && item.value.as<ast::Star>();
  };
  if (!select || !std::ranges::any_of(select->syntax->items, is_its_star)) return std::nullopt;
  // `SELECT * REPLACE (x AS a)` changes the value, but the name still comes from the source's column `a`.
  for (const resolve::Source& source : select->from.sources) {
    if (const auto replaced = column_named(tree, tree[source.scan], column.name)) return replaced;
  }
  return std::nullopt;
}

Symbol undeclared_column(const Name& table, std::string_view name, bool is_sure) {
  return {.kind = Symbol::Kind::column, .name = std::string(name), .table = table, .is_sure = is_sure};
}

TableColumn stored_column(const resolve::Reference& table, std::string_view column) {
  return {symbol_of(table).object, table.name, std::string(column)};
}

std::vector<TableColumn> stored_origins(const resolve::Tree& tree, ColumnId column) {
  std::vector<TableColumn> inputs;
  for (const ColumnId origin : resolve::origins_of(tree, column)) {
    if (const auto* table = tree[tree[origin].scan].as<resolve::TableScan>())
      inputs.push_back(stored_column(*table, tree[origin].name));
  }
  return inputs;
}

}  // namespace

Names::Traced Names::trace(const resolve::Tree& tree, ColumnId column) {
  Span nearest;
  for (;;) {
    const resolve::Column& here = tree[column];
    const std::string name(here.name);
    if (const auto* table = tree[here.scan].as<resolve::TableScan>()) {
      const Object* object = symbol_of(*table).object;
      Traced traced = object ? trace(*object, name) : Traced{undeclared_column(table->name, name, !table->namesake)};
      if (nearest) traced.nearest = nearest;
      return traced;
    }
    const auto* value = here.value ? &tree[*here.value] : nullptr;
    const bool is_item = value && value->span == here.span && value->syntax && value->syntax->as<ast::Column>();
    if (is_item && !nearest) nearest = here.span;
    if (const auto giver = name_giver(tree, here)) {
      column = *giver;
    } else if (here.presence != resolve::Presence::listed || (is_item && value->as<resolve::Unbound>())) {
      return {undeclared_column({}, name, false), nearest};
    } else {
      return {{.kind = Symbol::Kind::column, .name = name, .span = here.span}, nearest ? nearest : here.span};
    }
  }
}

Names::Traced Names::trace(const Object& relation, const std::string& column) {
  // Store a provisional answer first, so that definitions that read each other in a cycle do not recurse for ever.
  const auto [entry, is_new] =
      traced_.try_emplace({&relation, column}, Traced{undeclared_column(relation.name, column, false)});
  if (!is_new || depth_ == longest_chain) return entry->second;
  ++depth_;
  entry->second = trace_anew(relation, column);
  --depth_;
  return entry->second;
}

Names::Traced Names::trace_anew(const Object& relation, const std::string& column) {
  const Object* model = model_of(relation);
  const auto declared = [&](std::span<const ast::ColumnDefinition> list) -> std::optional<Traced> {
    for (const auto& [name, type, collation, not_null, is_virtual] : list) {
      if (name.name == column && (!model || is_inside(name.span, relation.statement)))
        return Traced{{.kind = Symbol::Kind::column, .name = column, .span = name.span, .object = &relation},
                      name.span};
    }
    return std::nullopt;
  };
  if (auto found = declared(relation.columns)) return *found;
  if (auto found = relation.written ? declared(relation.written->properties.columns) : std::nullopt) return *found;
  if (model) return model->defined ? trace(*model, column) : Traced{undeclared_column(model->name, column, true)};
  const Unit* unit = unit_of(relation);
  const resolve::Bound* query = unit ? bound(*unit) : nullptr;
  if (!query) return {undeclared_column(relation.name, column, !relation.has_query())};
  if (const auto found = column_named(query->tree, query->output(), column)) return trace(query->tree, *found);
  const resolve::Lineage lineage = resolve::find_lineage(*query);
  if (!lineage.passed || std::ranges::contains(lineage.not_passed, column))
    return {undeclared_column(relation.name, column, false)};
  const Object* passed = symbol_of(*lineage.passed).object;
  return passed ? trace(*passed, column) : Traced{undeclared_column(lineage.passed->name, column, true)};
}

std::optional<ColumnId> Names::result_column(const Object& relation, std::string_view column) {
  const Unit* unit = unit_of(relation);
  const resolve::Bound* query = unit && relation.written ? bound(*unit) : nullptr;
  if (!query) return std::nullopt;
  const auto& list = relation.written->properties.columns;
  if (list.empty()) return column_named(query->tree, query->output(), column);
  const auto at = static_cast<std::size_t>(
      std::ranges::find(list, column, [](const auto& listed) { return listed.name.name; }) - list.begin());
  const resolve::Scan& output = query->output();
  return output.open || at >= output.columns.size() ? std::nullopt : std::optional(output.columns[at]);
}

std::vector<TableColumn> Names::inputs_of(const Object& relation, const std::string& column) {
  if (const Object* model = model_of(relation)) return {{model->defined ? model : nullptr, model->name, column}};
  const Unit* unit = unit_of(relation);
  if (!unit || !bound(*unit)) return {};
  if (const auto result = result_column(relation, column)) return stored_origins(bound(*unit)->tree, *result);
  const resolve::Lineage lineage = resolve::find_lineage(*bound(*unit));
  if (!lineage.passed || !relation.written || !relation.written->properties.columns.empty()) return {};
  return {stored_column(*lineage.passed, column)};
}

std::vector<TableColumn> Names::inputs_of(const Occurrence& column) {
  if (column.relation) return inputs_of(*column.relation, column.symbol.name);
  return column.column ? stored_origins(bound(*column.unit)->tree, *column.column) : std::vector<TableColumn>();
}

std::vector<TableColumn> Names::sources_of(std::vector<TableColumn> columns) {
  std::set<TableColumn> seen;
  std::vector<TableColumn> sources;
  while (!columns.empty()) {
    const TableColumn next = std::move(columns.back());
    columns.pop_back();
    if (!seen.insert(next).second) continue;
    const auto inputs = next.object ? inputs_of(*next.object, next.column) : std::vector<TableColumn>();
    if (inputs.empty()) sources.push_back(next);
    columns.append_range(inputs);
  }
  return sources;
}

}  // namespace dtplan::analysis::names

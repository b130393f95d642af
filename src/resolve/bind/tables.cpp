#include "base/placeholder.h"
#include "base/text.h"
#include "resolve/bind/binder.h"
#include "resolve/resolve.h"

namespace dtplan::resolve {
namespace {

// The name that PIVOT gives the column for a value; empty when that is not known.
std::string pivot_column_name(const ast::SelectItem& value) {
  if (value.alias) return value.alias->name;
  const auto* literal = value.value.as<ast::Literal>();
  if (!literal || has_placeholder(literal->value) || literal->value.contains('\'')) return {};
  if (literal->kind == ast::Literal::Kind::string) return '\'' + literal->value + '\'';
  return ast::whole_number(value.value) ? literal->value : "";
}

}  // namespace

ScanId Binder::named_table(const ast::ObjectName& name) {
  const catalog::Object& owner = environment_.owner;
  const std::string_view bare_name = name.parts.size() == 1 ? std::string_view(name.parts.front()) : "";
  if (bare_name == "SELF" && owner.definition && owner.definition->custom)
    return add_opaque_scan(name.span, OpaqueScan::Kind::self);
  if (const auto cte = read_cte(name)) return *cte;
  if (bare_name == "DUAL") return add_opaque_scan(name.span, OpaqueScan::Kind::dual);
  const auto* recursive = owner.definition ? owner.definition->modifier("RECURSIVE") : nullptr;
  if (recursive && bare_name == owner.name.object) return add_opaque_scan(recursive->span, OpaqueScan::Kind::recursion);

  const catalog::Catalog& catalog = environment_.resolved.catalog();
  auto [written, match] = catalog.resolve(catalog::Kind::table, name, owner);
  Reference reference{.name = match.object ? match.object->name : std::move(written),
                      .span = name.span,
                      .object = match.object,
                      .match = match.object ? match.confidence : Confidence::certain};
  if (!match.object) reference.namesake = catalog.namesake(reference.name, owner);
  auto relation = environment_.columns_of(reference);
  return stored_table(std::move(reference), std::move(relation));
}

ScanId Binder::stored_table(Reference reference, std::shared_ptr<const Relation> relation) {
  const Relation* known = relation && has_room_for(relation->columns.size()) ? relation.get() : nullptr;
  const bool is_unsure = reference.match != Confidence::certain;
  // A loose match, such as `s.t` for `db.s.t`, is trusted to give all the columns only if it is in another project.
  // Within one project, a different spelling more often means a different database.
  const bool is_shared = reference.object && reference.object->session.project != environment_.owner.session.project;
  const Span span = reference.span;
  const ScanId id = add_scan(span, TableScan{std::move(reference), std::move(relation)});
  tree_.scans[id].open = !known || known->open || (is_unsure && !is_shared);
  if (!known) return id;
  tree_.scans[id].rests_on_table = known->rests_on_table || is_unsure;
  tree_.scans[id].columns.reserve(known->columns.size());
  for (const Relation::Column& column : known->columns)
    add_column(id, {.name = column.name, .span = column.span, .presence = column.presence, .stored = &column});
  return id;
}

ScanId Binder::table_function(const ast::Call& node, Span span, Scope& scope) {
  const ExpressionId bound = call(node, nullptr, span, scope);
  const ScanId id = add_scan(node.function.span, FunctionScan{bound});
  const std::string_view name = tree_[bound].as<Call>()->name;
  const auto add = [&](std::initializer_list<std::string_view> columns) {
    for (const std::string_view column : columns) add_column(id, {.name = column, .span = node.function.span});
  };
  if (name == "FLATTEN") add({"SEQ", "KEY", "PATH", "INDEX", "VALUE", "THIS"});
  if (name == "SPLIT_TO_TABLE" || name == "STRTOK_SPLIT_TO_TABLE") add({"SEQ", "INDEX", "VALUE"});
  tree_.scans[id].open = tree_[id].columns.empty();
  return id;
}

ScanId Binder::values(const ast::Values& node, Span span, Scope& scope) {
  ValuesScan bound;
  bool open = false;
  for (const auto& row : node.rows) {
    for (const ast::Expression& cell : row) {
      bound.cells.push_back(expression(cell, scope));
      open |= ast::is_loose_placeholder(cell);
    }
  }
  const ScanId id = add_scan(span, std::move(bound));
  tree_.scans[id].open = open;
  for (std::size_t i = 1; i <= node.rows.front().size(); ++i)
    add_column(id, {.name = keep(fmt("COLUMN{}", i)), .span = span, .has_unknown_inputs = true});
  return id;
}

ScanId Binder::apply_operator(const ast::TableOperator& node, const Source& input, Scope* outer) {
  using enum ast::TableOperator::Kind;
  Scope scope{.outer = outer, .block = begin_scan(node.keyword), .clause = Clause::pivot};
  scope.from.sources.push_back(input);
  OperatorScan bound{.syntax = &node, .input = input.scan};
  for (const ast::Expression& part : node.expressions) bound.expressions.push_back(expression(part, scope));
  if (node.query) bound.subquery = query(*node.query, outer);
  finish_scan(scope.block, std::move(bound));
  if (node.kind == time_travel || node.kind == changes || node.kind == sample) {
    share_columns(scope.block, input.scan);
    tree_.scans[scope.block].open |= node.kind == changes;  // CHANGES adds METADATA$ columns to `*`
  } else if (node.kind == match_recognize || node.kind == resample) {
    tree_.scans[scope.block].open = true;
  } else {
    pivot_columns(scope.block, input.scan);
  }
  return scope.block;
}

// PIVOT and UNPIVOT keep the columns that they do not name, and add their own after them.
void Binder::pivot_columns(ScanId id, ScanId input) {
  const OperatorScan& bound = *tree_[id].as<OperatorScan>();
  const ast::TableOperator& node = *bound.syntax;
  bool open = tree_[input].open;
  Column unpivoted;
  for (const ExpressionId part : bound.expressions) {
    tree_.walk(tree_[part], [&](const Expression& inner) {
      if (const auto* reference = inner.as<ColumnRef>()) unpivoted.inputs.push_back(reference->column);
      open |= inner.as<Unbound>() || inner.as<WholeRow>();
      return true;
    });
  }
  const FlatSet<ColumnId> consumed(unpivoted.inputs.begin(), unpivoted.inputs.end());
  for (const ColumnId column : tree_[input].columns) {
    if (!consumed.contains(column))
      add_column(id, {.name = tree_[column].name, .span = tree_[column].span, .inputs = {column}});
  }
  if (node.kind == ast::TableOperator::Kind::unpivot) {
    add_column(id, {.name = node.name_column.name, .span = node.name_column.span, .has_unknown_inputs = true});
    std::tie(unpivoted.name, unpivoted.span) = std::tie(node.value_column.name, node.value_column.span);
    unpivoted.has_unknown_inputs = open;
    add_column(id, std::move(unpivoted));
    open |= has_placeholder(node.name_column.name) || has_placeholder(node.value_column.name);
  } else {
    open |= node.kind != ast::TableOperator::Kind::pivot;
    for (const ast::SelectItem& value : node.values) {
      // With `PIVOT (SUM(x) AS total ...)` Snowflake adds the alias to each name, so treat the names as unknown.
      const std::string name = node.value_column.span ? "" : pivot_column_name(value);
      open |= name.empty() || has_placeholder(name);
      if (!name.empty()) add_column(id, {.name = keep(name), .span = value.value.span, .has_unknown_inputs = true});
    }
  }
  tree_.scans[id].open = open;
  tree_.scans[id].rests_on_table = tree_[input].rests_on_table;
}

}  // namespace dtplan::resolve

#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

// Returns where each table that is read with CHANGES is named.
std::vector<Span> check_changes(const Table& table, const resolve::Tree& tree, Report& report) {
  using enum ast::TableOperator::Kind;
  std::vector<Span> changed;
  for (const auto& [scan, read] : tree.all<resolve::TableScan>()) {
    if (read.object == &table.object)
      report.forbidden(read.span, "inside REFRESH USING, write SELF instead of the table's name");
  }
  for (const auto& [scan, applied] : tree.all<resolve::OperatorScan>()) {
    const resolve::Scan* input = &tree[applied.input];
    bool follows_changes = false;
    for (const resolve::OperatorScan* earlier = nullptr; (earlier = input->as<resolve::OperatorScan>());
         input = &tree[earlier->input])
      follows_changes |= earlier->syntax->kind == changes;
    if (follows_changes && applied.syntax->kind == time_travel)
      report.forbidden(scan.span, "in REFRESH USING, CHANGES takes no AT, BEFORE or END");
    if (applied.syntax->kind != changes) continue;
    changed.push_back(input->span);
    const auto* opaque = input->as<resolve::OpaqueScan>();
    if (opaque && opaque->kind == resolve::OpaqueScan::Kind::self)
      report.forbidden(scan.span, "CHANGES cannot be read from SELF");
  }
  return changed;
}

void check_functions(const Table& table, const resolve::Tree& tree, std::span<const Span> changed, Report& report) {
  for (const auto& [expression, call] : tree.all<Call>()) {
    const ast::Routine* routine = call.routine();
    if (!routine) continue;
    const auto& body = table.summaries[call.defined->id];
    if (routine->returns_table) {
      report.forbidden(call, "is a table function, which REFRESH USING does not support");
    } else if (body && body->has_from) {
      report.forbidden(call, "holds a subquery, which REFRESH USING does not support");
    }
  }
  // A view that is read with CHANGES must be deterministic.
  for (const Reached& reached : table.reached) {
    if (!reached.summary || !reached.behind_view || !std::ranges::contains(changed, reached.first_reference)) continue;
    for (const Summary::FunctionUse& call : reached.summary->calls) {
      const auto& routine = call.function->definition->routine;
      if (!routine || routine->immutable || routine->language == "SQL") continue;
      report.forbidden(call.span, fmt("{} is not IMMUTABLE, and is read under CHANGES", call.name), likely).via =
          table.trail(reached);
    }
  }
}

}  // namespace

void custom_refresh_invalid(const Table& table, Report report) {
  const ast::Create& create = *table.object.definition;
  const auto mode = table.model.declared_mode;
  if (!create.custom) {
    if (create.query && mode == model::Mode::custom_incremental)
      report.forbidden(table.model.mode_span, "CUSTOM_INCREMENTAL needs REFRESH USING, not AS and a query");
    return;
  }
  if (mode && mode != model::Mode::automatic && mode != model::Mode::custom_incremental) {
    report.forbidden(table.model.mode_span, "REFRESH USING goes only with AUTO or CUSTOM_INCREMENTAL");
  }
  const auto& columns = create.properties.columns;
  if (columns.empty() || std::ranges::any_of(columns, [](const auto& column) { return !column.type; })) {
    report.forbidden(create.custom->keyword, "REFRESH USING needs a column list with types");
  }
  for (const ast::ColumnDefinition& column : columns) {
    if (column.type && column.type->name == "INTERVAL")
      report.forbidden(column.type->span, "REFRESH USING does not support INTERVAL types");
  }
  if (table.object.frozen)
    report.forbidden(table.object.frozen_keyword, "REFRESH USING cannot go with a frozen region");
  if (create.custom->target.parts != std::vector<std::string>{"SELF"})
    report.forbidden(create.custom->target.span, "REFRESH USING must write to SELF");
  const auto bound = table.resolved.bind(table.object);
  check_functions(table, bound->tree, check_changes(table, bound->tree, report), report);
}

}  // namespace dtplan::refresh

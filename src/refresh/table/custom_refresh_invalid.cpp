#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

void check_changes(const Table& table, Report& report) {
  using enum ast::TableOperator::Kind;
  const resolve::Body& body = *table.body();
  for (const Span keyword : body.changes_of_self) report.forbidden(keyword, "CHANGES cannot be read from SELF");
  for (const resolve::Read& read : body.reads) {
    if (read.object == &table.object) report.forbidden(read.span, "REFRESH USING must call its own table SELF");
  }
  for (const ast::TableReference* reference : body.references) {
    bool reads_changes = false;
    for (const auto& modifier : reference->modifiers) {
      const auto* applied = std::get_if<ast::TableOperator>(&modifier);
      if (!applied) continue;
      if (reads_changes && applied->kind == time_travel)
        report.forbidden(applied->keyword, "in REFRESH USING, CHANGES takes no AT, BEFORE or END");
      reads_changes |= applied->kind == changes;
    }
  }
}

bool reads_changes_of(const resolve::Body& body, Span name) {
  const auto is_changes = [](const auto& modifier) {
    const auto* applied = std::get_if<ast::TableOperator>(&modifier);
    return applied && applied->kind == ast::TableOperator::Kind::changes;
  };
  return std::ranges::any_of(body.references, [&](const ast::TableReference* reference) {
    return reference->span.contains(name) && std::ranges::any_of(reference->modifiers, is_changes);
  });
}

void check_functions(const Table& table, Report& report) {
  for (const resolve::Call& call : table.body()->calls) {
    const ast::Routine* routine = call.routine();
    if (!routine) continue;
    const resolve::Body* body = table.resolved.body(*call.defined);
    if (routine->returns_table) {
      report.forbidden(call, "is a table function, which REFRESH USING does not support");
    } else if (body && !body->references.empty()) {
      report.forbidden(call, "holds a subquery, which REFRESH USING does not support");
    }
  }
  // A view that is read with CHANGES is the query that must give the same result twice.
  for (const Reached& reached : table.reached) {
    if (!reached.body || !reached.behind_view || !reads_changes_of(*table.body(), reached.first_reference)) continue;
    for (const resolve::Call& call : reached.body->calls) {
      if (!call.routine() || call.routine()->immutable || call.routine()->language == "SQL") continue;
      report.forbidden(call.span(), fmt("{} is not IMMUTABLE, and is read under CHANGES", call.name), likely).via =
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
  check_changes(table, report);
  check_functions(table, report);
}

}  // namespace dtplan::refresh

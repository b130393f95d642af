#include "base/placeholder.h"
#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

// In `a > {{ x }}` the placeholder is taken to be a value or a name. In `WHERE {{ x }}` it could be any SQL.
void doubt_loose_placeholders(const Query& query, Report& report) {
  constexpr const char* message = "this placeholder has no value, and could stand for any SQL";
  const auto check = [&](const ast::Expression& expression) {
    if (ast::is_loose_placeholder(expression)) report.doubt(expression.span, message);
  };
  for (const ast::TableReference* reference : query.tables) {
    const auto* alias = reference->modifiers.empty() ? nullptr : std::get_if<ast::Alias>(&reference->modifiers.back());
    if (alias && is_only_placeholder(alias->name.name)) report.doubt(alias->name.span, message);
  }
  for (const auto& [scan, select] : query.tree.all<SelectScan>()) {
    for (const ast::SelectItem& item : select.syntax->items) {
      if (!item.alias) check(item.value);
    }
    if (select.syntax->where) check(*select.syntax->where);
  }
}

}  // namespace

void unsettled_construct(const Query& query, Report report) {
  const auto doubt = [&](Span span, std::string_view what) {
    report.doubt(span, fmt("it is not known whether {} can be refreshed incrementally", what));
  };
  for (const auto& [expression, call] : query.calls) {
    if (call.is(FunctionClass::unsettled_aggregate) || (call.defined && call.is_aggregate()))
      doubt(call.span(), call.name);
    const auto is_float = [&](resolve::ExpressionId id) {
      return query.bound.types[id].family == resolve::Type::floating;
    };
    if (call.is_aggregate() && call.name != "COUNT" && query.bound.shapes[expression.block].has_join &&
        std::ranges::any_of(query.tree.arguments(expression), is_float))
      doubt(call.span(), "an aggregate of FLOAT in a query with a join");
  }
  using enum ast::TableOperator::Kind;
  for (const ast::TableOperator* applied : query.table_operators) {
    if (applied->kind == time_travel) doubt(applied->keyword, "a read with AT or BEFORE");
    if (applied->kind == changes) doubt(applied->keyword, "CHANGES in a SELECT definition");
    if (applied->kind == resample) doubt(applied->keyword, "RESAMPLE");
  }
  for (const resolve::Read& read : query.bound.operators.reads) {
    if (read.object && !read.object->has_query() && query.resolved.catalog().retention_days(*read.object) == 0)
      doubt(read.span, "a source with DATA_RETENTION_TIME_IN_DAYS = 0");
  }
  doubt_loose_placeholders(query, report);
}

}  // namespace dtplan::refresh

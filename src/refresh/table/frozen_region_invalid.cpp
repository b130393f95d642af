#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

std::optional<std::string_view> column_fault(const Table& table, const resolve::ColumnUse& use) {
  if (use.name.starts_with("METADATA$")) return "is a metadata column";
  if (use.value.computed_over_rows) return "an aggregate or a window function produces";
  if (use.value.varies) return "a non-deterministic function produces";
  if (use.value.crossed_window) return "passes through a window that is not partitioned by it";
  const auto lacks_it = [&](const ast::Key& key) { return key.rely && !std::ranges::contains(key.columns, use.name); };
  if (std::ranges::any_of(table.object.keys, lacks_it)) return "is missing from one of its RELY keys";
  return std::nullopt;
}

// +1 if the value grows as time passes, -1 if it falls, and 0 if it does neither or that cannot be told.
int drift(const ast::Expression& node, const resolve::Body& predicate) {
  if (const auto* cast = node.as<ast::Cast>()) return drift(*cast->operand, predicate);
  if (const auto* minus = node.as(ast::Operation::Kind::minus)) return -drift(minus->operands.front(), predicate);
  int total = 0;
  if (const auto* sum = node.as(ast::Operation::Kind::sum)) {
    for (const ast::Expression& operand : sum->operands) total += drift(operand, predicate);
  }
  const auto call = std::ranges::find(predicate.calls, node.as<ast::Call>(), &resolve::Call::syntax);
  if (call == predicate.calls.end()) return total;
  if (call->is(FunctionClass::clock)) return 1;
  const auto& arguments = call->syntax->arguments;
  if (call->name.ends_with("DIFF") && arguments.size() == 3)
    return drift(arguments[2], predicate) - drift(arguments[1], predicate);
  for (const ast::Expression& argument : arguments) total += drift(argument, predicate);
  return total;
}

const ast::Expression* find_shrinking(const ast::Expression& node, const resolve::Body& predicate, bool negated) {
  using Op = ast::Operation::Kind;
  const auto* operation = node.as<ast::Operation>();
  if (!operation) return nullptr;
  const auto& operands = operation->operands;
  if (operation->kind == Op::conjunction || operation->kind == Op::disjunction || operation->kind == Op::negation) {
    for (const ast::Expression& operand : operands) {
      if (const auto* found = find_shrinking(operand, predicate, negated != (operation->kind == Op::negation)))
        return found;
    }
    return nullptr;
  }
  if (operands.size() < 2) return nullptr;
  const int gap = (drift(operands[0], predicate) - drift(operands[1], predicate)) * (negated ? -1 : 1);
  const bool at_least =
      operation->kind == Op::greater || (operation->kind == Op::between && !operation->spelling.starts_with("NOT"));
  return (at_least && gap < 0) || (operation->kind == Op::less && gap > 0) || (operation->kind == Op::equal && gap != 0)
             ? &node
             : nullptr;
}

}  // namespace

void frozen_region_invalid(const Table& table, Report report) {
  const resolve::Body* predicate = table.resolved[table.object].frozen.get();
  if (!predicate || table.model.custom) return;
  for (const ast::Subquery* subquery : predicate->subqueries)
    report.forbidden(subquery->keyword, "a frozen region cannot hold a subquery");
  if (!predicate->subqueries.empty()) return;

  for (const resolve::Call& call : predicate->calls) {
    const bool varies = call.result.varies && !call.arguments.varies && !call.is(FunctionClass::clock);
    if (call.defined || varies) report.forbidden(call, "is not allowed in a frozen region");
  }
  for (const resolve::ColumnUse& use : predicate->missing_columns) {
    report.forbidden(use.span, fmt("the frozen region names `{}`, which is not a column of the table", use.name));
  }
  for (const resolve::ColumnUse& use : predicate->column_uses) {
    if (const auto fault = column_fault(table, use))
      report.forbidden(use.span, fmt("the frozen region names `{}`, which {}", use.name, *fault));
  }
  if (const ast::Expression* shrinking = find_shrinking(*table.object.frozen, *predicate, false)) {
    report.forbidden(shrinking->span, "this frozen region shrinks as time passes");
  }
}

}  // namespace dtplan::refresh

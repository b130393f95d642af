#include "base/overloaded.h"
#include "base/placeholder.h"
#include "resolve/binder.h"

namespace dtplan::resolve {
namespace {

using Op = ast::Operation::Kind;

// Names that every table answers to, or that a template will fill in.
bool needs_no_column(const ast::Column& column) {
  return column.name.starts_with("METADATA$") || column.name.starts_with('$') || column.name == "LEVEL" ||
         has_placeholder(column.name) || (!column.qualifier.empty() && has_placeholder(column.qualifier.back()));
}

}  // namespace

Value Binder::expression(const ast::Expression& node, const Scope& scope, Clause clause) {
  return node.visit(Overloaded{
      [&](const ast::Literal& literal) { return Value{.identity = mix(2, literal.value)}; },
      [&](const ast::Column& name) { return column(name, node.span, scope, clause); },
      [&](const ast::Variable& variable) {
        if (variable.of_session) body_.session_variables.push_back(node.span);
        return Value{.identity = mix(3, variable.name)};
      },
      [&](const ast::Star&) { return Value{.reads_column = true}; },
      [&](const ast::Call& called) { return call(called, scope, clause); },
      [&](const ast::Operation& applied) { return operation(applied, scope, clause); },
      [&](const ast::Cast& cast) {
        body_.casts.push_back(&cast);
        Value value{.identity = mix(4, cast.type.name), .type = type_of(cast.type), .was_named = true};
        value.absorb(expression(*cast.operand, scope, clause));
        return value;
      },
      [&](const ast::Subquery& nested) { return subquery(nested, scope, clause); },
      [&](const ast::Lambda& lambda) {
        return expression(*lambda.body, {.outer = &scope, .parameters = lambda.parameters}, clause);
      },
  });
}

Column Binder::named_value(const ast::Expression& node, const Scope& scope, Clause clause) {
  const auto* name = node.as<ast::Column>();
  return {name ? name->name : std::string(), node.span, expression(node, scope, clause)};
}

Value Binder::column(const ast::Column& node, Span span, const Scope& scope, Clause clause) {
  if (node.name == "NEXTVAL" && !node.qualifier.empty()) {
    body_.sequence_values.push_back(span);
    return {.identity = fresh_identity(), .varies = true};
  }
  auto [value, is_alias] = scope.find(node, clause == Clause::order_by);
  if (!value && !needs_no_column(node)) {
    body_.missing_columns.push_back(
        {node.qualifier.empty() ? node.name : node.qualifier.back() + '.' + node.name, span});
  }
  if (!value)
    value = {.identity = mix(5, node.name),
             .reads_column = !has_placeholder(node.name),
             .side_unknown = true,
             .is_column = true};
  if (is_alias) note_indirect_call(*value, clause);
  note_use(node.name, span, *value, false);
  return *value;
}

void Binder::note_use(const std::string& name, Span span, Value& value, bool through_star) {
  const bool matters =
      value.type == Type::geospatial || value.type == Type::structured || value.policy || value.is_flatten_seq;
  if (records_every_column_ || (matters && !value.was_named))
    body_.column_uses.push_back({name, span, value, through_star});
  value.was_named = true;
}

void Binder::note_indirect_call(const Value& value, Clause clause) {
  if (value.select_only_call < 0 || (clause != Clause::filter && clause != Clause::group_by)) return;
  body_.indirect_calls.push_back({static_cast<std::size_t>(value.select_only_call), clause});
}

Value Binder::operation(const ast::Operation& node, const Scope& scope, Clause clause) {
  Value value{.identity = mix(static_cast<std::size_t>(node.kind), node.spelling),
              .outer_marked = node.kind == Op::outer_mark};
  const bool is_arithmetic = node.kind == Op::sum || node.kind == Op::product || node.kind == Op::minus;
  for (const ast::Expression& operand : node.operands) {
    const Value bound = expression(operand, scope, clause);
    value.absorb(bound);
    if (is_arithmetic && bound.type == Type::floating) value.type = Type::floating;
    value.equals_maximum |= node.kind == Op::equal && bound.is_column && bound.is_maximum;
  }
  return value;
}

Value Binder::subquery(const ast::Subquery& node, const Scope& scope, Clause clause) {
  body_.subqueries.push_back(&node);
  Value value{.identity = fresh_identity(), .reads_column = true};
  if (node.subject) value.absorb(expression(*node.subject, scope, clause));
  const std::uint32_t step = query(*node.query, &scope).step;
  block_.subquery_steps.push_back(step);
  return value;
}

}  // namespace dtplan::resolve

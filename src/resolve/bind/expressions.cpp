#include "base/overloaded.h"
#include "resolve/bind/binder.h"

namespace dtplan::resolve {

ExpressionId Binder::add_expression(const Scope& scope, Span span, const ast::Expression* syntax,
                                    decltype(Expression::node) node, std::span<const ExpressionId> operands) {
  const ExpressionId id = tree_.expressions.next_id();
  tree_.expressions.push_back({.id = id,
                               .block = scope.block,
                               .clause = scope.clause,
                               .span = span,
                               .syntax = syntax,
                               .first_operand = static_cast<std::uint32_t>(tree_.operand_lists.size()),
                               .operand_count = static_cast<std::uint32_t>(operands.size()),
                               .node = node});
  tree_.operand_lists.insert(tree_.operand_lists.end(), operands.begin(), operands.end());
  return id;
}

ExpressionId Binder::add_name(const Scope& scope, Span span, const ast::Expression* syntax, const Meaning& meaning) {
  return std::visit([&](const auto& node) { return add_expression(scope, span, syntax, node); }, meaning);
}

ExpressionId Binder::expression(const ast::Expression& node, Scope& scope) {
  ShortList<ExpressionId, 8> operands;
  const auto add = [&](decltype(Expression::node) bound) {
    return add_expression(scope, node.span, &node, bound, {operands.data(), operands.size()});
  };
  return node.visit(Overloaded{
      [&](const ast::Literal&) { return add(Constant{}); },
      [&](const ast::Column& name) {
        if (name.name == "NEXTVAL" && !name.qualifier.empty() && !candidates(name, scope, {}).first)
          return add(SequenceValue{});
        return add_name(scope, node.span, &node, meaning_of(name, scope));
      },
      [&](const ast::Variable& variable) { return add(Variable{variable.of_session}); },
      [&](const ast::Star&) { return add(WholeRow{}); },
      [&](const ast::Call& called) { return call(called, &node, node.span, scope); },
      [&](const ast::Operation& operation) {
        for (const ast::Expression& operand : operation.operands) operands.push_back(expression(operand, scope));
        return add(Operation{&operation});
      },
      [&](const ast::Cast& cast) {
        operands.push_back(expression(*cast.operand, scope));
        return add(Cast{&cast});
      },
      [&](const ast::Subquery& subquery) {
        if (subquery.subject) operands.push_back(expression(*subquery.subject, scope));
        return add(Subquery{&subquery, query(*subquery.query, &scope)});
      },
      [&](const ast::Lambda& lambda) {
        Scope inner{.outer = &scope, .block = scope.block, .clause = scope.clause, .parameters = lambda.parameters};
        operands.push_back(expression(*lambda.body, inner));
        return add(Lambda{});
      },
  });
}

// A key of GROUP BY or ORDER BY, where a whole number is a position in the select list.
ExpressionId Binder::key(const ast::Expression& node, Scope& scope) {
  const auto position = ast::whole_number(node);
  scope.in_expression = !node.as<ast::Column>();
  if (!position) return expression(node, scope);
  const Scan& output = tree_[scope.block];
  // Positions are known only up to the first `*` over unknown columns, or the first placeholder.
  std::size_t sure = output.open ? 0 : output.columns.size();
  for (; output.open && scope.select && sure < std::min(scope.select->items.size(), *position); ++sure) {
    const ast::Expression& item = scope.select->items[sure].value;
    if (item.as<ast::Star>() || ast::is_loose_placeholder(item)) break;
  }
  if (*position >= 1 && *position <= sure) {
    const ColumnRef item{
        .column = output.columns[*position - 1], .via = ColumnRef::Via::position, .block = scope.block};
    return add_expression(scope, node.span, &node, item);
  }
  const Unbound::Why why = output.open && *position > 0 ? Unbound::Why::unknown : Unbound::Why::missing;
  return add_expression(scope, node.span, &node, Unbound{.why = why, .rests_on_table = output.rests_on_table});
}

Expressions Binder::conditions(const ast::Expression* node, Scope& scope, Clause clause) {
  Expressions bound;
  scope.clause = clause;
  if (!node) return bound;
  for (const ast::Expression* condition : ast::conjuncts_of(*node)) bound.push_back(expression(*condition, scope));
  return bound;
}

ScanId Binder::routine_body(const ast::Expression& node, std::span<const std::string> parameters) {
  Scope scope{.block = begin_scan(node.span), .clause = Clause::routine_body, .parameters = parameters};
  const ExpressionId value = expression(node, scope);
  return finish_scan(scope.block, ExpressionScan{.value = value});
}

ScanId Binder::predicate(const ast::Expression& node, Reference table, std::shared_ptr<const Relation> relation) {
  Scope scope{.block = begin_scan(node.span), .clause = Clause::where};
  const std::string_view alias = keep(table.name.object);
  scope.from.sources.push_back({.alias = alias, .scan = stored_table(std::move(table), std::move(relation))});
  const ExpressionId value = expression(node, scope);
  return finish_scan(scope.block, ExpressionScan{std::move(scope.from), value});
}

}  // namespace dtplan::resolve

#include "pipelines/conditions.h"
#include "sql/ast/walk.h"

namespace dtplan::pipelines {

std::span<const ast::Expression> conjuncts(const std::unique_ptr<ast::Expression>& condition) {
  if (!condition) return {};
  const auto* all = condition->as(ast::Operation::Kind::conjunction);
  return all ? std::span(all->operands) : std::span(condition.get(), 1);
}

bool any_column(const ast::Expression& expression, const std::function<bool(const ast::Column&)>& wanted) {
  bool found = false;
  ast::Walk walk;
  walk.on_expression = [&](const ast::Expression& inner) {
    const auto* column = inner.as<ast::Column>();
    found = found || (column && wanted(*column));
  };
  walk.over(expression);
  return found;
}

}  // namespace dtplan::pipelines

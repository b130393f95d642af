#include "pipelines/convert/meanings.h"

#include <algorithm>

#include "resolve/bind/binder.h"
#include "sql/ast/walk.h"
#include "sql/options.h"

namespace dtplan::pipelines {
namespace {

resolve::Tree tree_of(const ast::Dml& statement, const resolve::Environment& environment) {
  resolve::Tree tree;
  tree.root = resolve::Binder(environment, tree).modification(statement);
  return tree;
}

bool names_metadata(const ast::Expression* expression) {
  const auto* column = expression ? expression->as<ast::Column>() : nullptr;
  return column && is_metadata(column->name);
}

bool any_name(const ast::Expression& expression, const std::function<bool(const ast::Expression&)>& wanted) {
  bool found = false;
  ast::Walk walk;
  walk.on_expression = [&](const ast::Expression& inner) {
    found = found || (inner.as<ast::Column>() && wanted(inner));
  };
  walk.over(expression);
  return found;
}

}  // namespace

Meanings::Meanings(const ast::Dml& statement, const resolve::Environment& environment)
    : statement_(statement),
      tree_(tree_of(statement, environment)),
      values_(resolve::number_values(tree_)),
      origins_(tree_) {
  tree_.in_order(
      [&](resolve::ColumnId id, const resolve::Column& column) {
        if (column.value) {
          origins_[id] = origins_[*column.value];
        } else if (column.inputs.size() == 1 && !column.has_unknown_inputs) {
          origins_[id] = origins_[column.inputs.front()];
        } else {
          const auto holds_metadata = [&](resolve::ColumnId input) { return origins_[input].is_metadata; };
          origins_[id] = {resolve::number_of_name(id), nullptr, std::ranges::any_of(column.inputs, holds_metadata)};
        }
      },
      [&](const resolve::Expression& expression) {
        const auto* name = expression.as<resolve::ColumnRef>();
        origins_[expression] = name ? origins_[name->column]
                                    : Origin{values_[expression], expression.syntax, names_metadata(expression.syntax)};
        ids_.emplace(expression.syntax, expression.id);
      });
}

const resolve::Expression* Meanings::bound(const ast::Expression& expression) const {
  const auto found = ids_.find(&expression);
  return found == ids_.end() ? nullptr : &tree_[found->second];
}

const ast::Expression& Meanings::origin(const ast::Expression& expression) const {
  const resolve::Expression* name = expression.as<ast::Column>() ? bound(expression) : nullptr;
  const ast::Expression* found = name ? origins_[*name].syntax : nullptr;
  return *(found ? found : &expression);
}

// A repeated subquery or unresolved name gets a new value number each time, so the tokens are compared too.
bool Meanings::same_value(const ast::Expression& a, const ast::Expression& b) const {
  const resolve::Expression* first = bound(a);
  const resolve::Expression* second = bound(b);
  return (first && second && values_[*first] == values_[*second]) || sql::same_tokens(a.span.text(), b.span.text());
}

bool Meanings::same_origin(const ast::Expression& a, const ast::Expression& b) const {
  const ast::Expression& made_a = origin(a);
  const ast::Expression& made_b = origin(b);
  const resolve::Expression* first = bound(made_a);
  const resolve::Expression* second = bound(made_b);
  if (!first || !second) return false;
  return origins_[*first].value == origins_[*second].value ||
         (first->block == second->block && same_value(made_a, made_b));
}

bool Meanings::uses_target(const ast::Expression& expression) const {
  return any_name(expression, [&](const ast::Expression& name) {
    const resolve::Expression* found = bound(name);
    if (const auto* column = found ? found->as<resolve::ColumnRef>() : nullptr)
      return column->block == tree_.root && column->source == 0;
    // The name did not resolve, but the live table may have a column that its CREATE TABLE lacks. Go by the qualifier.
    const auto& qualifier = name.as<ast::Column>()->qualifier;
    return !qualifier.empty() && qualifier.back() == statement_.target_alias;
  });
}

bool Meanings::uses_metadata(const ast::Expression& expression) const {
  return any_name(expression, [&](const ast::Expression& name) {
    const resolve::Expression* found = bound(name);
    return found ? origins_[*found].is_metadata : names_metadata(&name);
  });
}

bool Meanings::follows_every_name() const {
  using enum resolve::Unbound::Why;
  const auto is_unsettled = [](const resolve::Expression& expression) {
    const auto* name = expression.as<resolve::Unbound>();
    return name && (name->why == ambiguous || name->why == alias_ahead);
  };
  const auto hides_input = [&](const resolve::Column& column) {
    const resolve::Scan& scan = tree_[column.scan];
    return column.has_unknown_inputs && (scan.as<resolve::AliasScan>() || scan.as<resolve::OperatorScan>() ||
                                         (scan.as<resolve::QueryScan>() && scan.open));
  };
  return std::ranges::none_of(tree_.expressions, is_unsettled) && std::ranges::none_of(tree_.columns, hides_input);
}

}  // namespace dtplan::pipelines

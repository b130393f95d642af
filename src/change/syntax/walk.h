#pragma once

#include <functional>
#include <vector>

#include "sql/ast/walk.h"

namespace dtplan::change {

// Outermost first, and into subqueries. `visit` returns whether to go inside the expression.
using Visitor = std::function<bool(const ast::Expression&)>;

// The columns of USING are shown as expressions too.
ast::Walk walk_with(const Visitor& visit);

template <typename Node>
void walk(const Node& node, const Visitor& visit) {
  walk_with(visit).over(node);
}

template <typename Node>
bool holds(const Node& node, const std::function<bool(const ast::Expression&)>& wanted) {
  bool found = false;
  walk(node, [&](const ast::Expression& part) { return !(found = found || wanted(part)); });
  return found;
}

// Whether the name is used as a column, with any qualifier.
template <typename Node>
bool mentions(const Node& node, const std::string& column) {
  return holds(node, [&](const ast::Expression& part) {
    return part.as<ast::Column>() && part.as<ast::Column>()->name == column;
  });
}

}  // namespace dtplan::change

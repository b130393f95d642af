#pragma once

#include <functional>
#include <vector>

#include "sql/ast/query.h"

namespace dtplan::change {

// Outermost first, and into subqueries. `visit` returns whether to go inside the expression.
using Visitor = std::function<bool(const ast::Expression&)>;

void walk(const ast::Expression& node, const Visitor& visit);
void walk(const ast::JoinTree& node, const Visitor& visit);
void walk(const ast::Select& node, const Visitor& visit);
void walk(const ast::Query& node, const Visitor& visit);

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

// The operands of AND, or else the condition itself.
std::vector<const ast::Expression*> conjuncts_of(const ast::Expression& condition);

// The tables of a FROM clause, those in brackets too.
std::vector<const ast::TableReference*> tables_of(const ast::JoinTree& from);

// What qualifies the table's columns: its alias, else the last part of its name. Empty when nothing does.
std::string qualifier_of(const ast::TableReference& table);

const ast::Select* select_of(const ast::Branch& branch);  // null for a query in brackets
const ast::Select& first_select_of(const ast::Branch& branch);

}  // namespace dtplan::change

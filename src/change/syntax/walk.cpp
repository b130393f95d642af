#include "change/syntax/walk.h"

#include "base/overloaded.h"

namespace dtplan::change {
namespace {

void walk_each(const std::vector<ast::Expression>& nodes, const Visitor& visit) {
  for (const ast::Expression& node : nodes) walk(node, visit);
}

void walk_if_there(const auto& node, const Visitor& visit) {
  if (node) walk(*node, visit);
}

void walk_call(const ast::Call& call, const Visitor& visit) {
  walk_each(call.arguments, visit);
  walk_each(call.within_group, visit);
  if (!call.window) return;
  walk_each(call.window->partition, visit);
  walk_each(call.window->order, visit);
}

}  // namespace

void walk(const ast::Expression& node, const Visitor& visit) {
  if (!visit(node)) return;
  std::visit(Overloaded{
                 [](const ast::Literal&) {},
                 [](const ast::Column&) {},
                 [](const ast::Variable&) {},
                 [&](const ast::Star& star) { walk_each(star.replacements, visit); },
                 [&](const ast::Call& call) { walk_call(call, visit); },
                 [&](const ast::Operation& operation) { walk_each(operation.operands, visit); },
                 [&](const ast::Cast& cast) { walk(*cast.operand, visit); },
                 [&](const ast::Lambda& lambda) { walk(*lambda.body, visit); },
                 [&](const ast::Subquery& subquery) {
                   walk_if_there(subquery.subject, visit);
                   walk(*subquery.query, visit);
                 },
             },
             node.node);
}

void walk(const ast::JoinTree& node, const Visitor& visit) {
  for (const ast::Join& join : node.joins) {
    std::visit(Overloaded{
                   [](const ast::NamedTable&) {},
                   [](const ast::SpecialSource&) {},
                   [&](const ast::DerivedTable& table) { walk(*table.query, visit); },
                   [&](const ast::TableFunction& function) { walk_call(function.call, visit); },
                   [&](const ast::JoinTree& tree) { walk(tree, visit); },
                   [&](const ast::Values& values) {
                     for (const auto& row : values.rows) walk_each(row, visit);
                   },
               },
               join.table.source);
    for (const auto& modifier : join.table.modifiers) {
      if (const auto* applied = std::get_if<ast::TableOperator>(&modifier)) walk_each(applied->expressions, visit);
    }
    for (const ast::Identifier& column : join.using_columns) visit({column.span, ast::Column{.name = column.name}});
    walk_if_there(join.match_condition, visit);
    walk_if_there(join.on, visit);
  }
}

void walk(const ast::Select& node, const Visitor& visit) {
  for (const ast::SelectItem& item : node.items) walk(item.value, visit);
  walk(node.from, visit);
  walk_each(node.hierarchy, visit);
  walk_if_there(node.where, visit);
  if (node.group_by) walk_each(node.group_by->keys, visit);
  walk_if_there(node.having, visit);
  walk_if_there(node.qualify, visit);
}

void walk(const ast::Query& node, const Visitor& visit) {
  for (const ast::Cte& cte : node.ctes) walk(*cte.query, visit);
  for (const ast::Branch& branch : node.branches)
    std::visit([&](const auto& body) { walk(*body, visit); }, branch.body);
  walk_each(node.order, visit);
}

std::vector<const ast::Expression*> conjuncts_of(const ast::Expression& condition) {
  const auto* conjunction = condition.as(ast::Operation::Kind::conjunction);
  if (!conjunction) return {&condition};
  std::vector<const ast::Expression*> conjuncts;
  conjuncts.reserve(conjunction->operands.size());
  for (const ast::Expression& operand : conjunction->operands) conjuncts.push_back(&operand);
  return conjuncts;
}

std::vector<const ast::TableReference*> tables_of(const ast::JoinTree& from) {
  std::vector<const ast::TableReference*> tables;
  for (const ast::Join& join : from.joins) {
    const auto* nested = join.table.modifiers.empty() ? std::get_if<ast::JoinTree>(&join.table.source) : nullptr;
    tables.append_range(nested ? tables_of(*nested) : std::vector{&join.table});
  }
  return tables;
}

std::string qualifier_of(const ast::TableReference& table) {
  const auto* alias = table.modifiers.empty() ? nullptr : std::get_if<ast::Alias>(&table.modifiers.back());
  for (const auto& modifier : table.modifiers) {
    if (!alias) alias = std::get_if<ast::Alias>(&modifier);
  }
  if (alias) return alias->name.name;
  const auto* named = std::get_if<ast::NamedTable>(&table.source);
  return named && !named->name.parts.empty() ? named->name.parts.back() : std::string();
}

const ast::Select* select_of(const ast::Branch& branch) {
  const auto* select = std::get_if<std::unique_ptr<ast::Select>>(&branch.body);
  return select ? select->get() : nullptr;
}

const ast::Select& first_select_of(const ast::Branch& branch) {
  if (const ast::Select* select = select_of(branch)) return *select;
  return first_select_of(std::get<std::unique_ptr<ast::Query>>(branch.body)->branches.front());
}

}  // namespace dtplan::change

#include "change/syntax/parts.h"

namespace dtplan::change {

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

#pragma once

#include <string>
#include <vector>
#include "sql/ast/query.h"

namespace dtplan::change {

// The operands of AND, or else the condition itself.
std::vector<const ast::Expression*> conjuncts_of(const ast::Expression& condition);

// The tables of a FROM clause, those in brackets too.
std::vector<const ast::TableReference*> tables_of(const ast::JoinTree& from);

// What qualifies the table's columns: its alias, else the last part of its name. Empty when nothing does.
std::string qualifier_of(const ast::TableReference& table);

const ast::Select* select_of(const ast::Branch& branch);  // null for a query in brackets
const ast::Select& first_select_of(const ast::Branch& branch);

}  // namespace dtplan::change

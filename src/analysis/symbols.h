#pragma once

#include "analysis/analysis.h"
#include "sql/ast/statement.h"

namespace dtplan::analysis {

// A definition, a CTE or a column.
struct Symbol {
  enum class Role : std::uint8_t { definition, cte, column };

  Role role = Role::definition;
  ast::ObjectKind kind = ast::ObjectKind::table;  // only for a definition
  std::string name;
  std::string detail;
  Span span;  // holds `name_span`, and the spans of the children
  Span name_span;
  std::string container;
  std::vector<Symbol> children;
};

// In the order of the text.
std::vector<Symbol> outline(const Compilation& compilation, const std::string& path);

// Best first, and without children: the definitions whose names hold `query`, and the CTEs and columns that start with
// it.
std::vector<Symbol> find_symbols(const Compilation& compilation, std::string_view query, std::size_t most);

}  // namespace dtplan::analysis

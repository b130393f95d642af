#pragma once

#include <expected>
#include <string>
#include <vector>

namespace dtplan::analysis::ddl {

// What a dynamic table takes over from the CREATE TABLE that it replaces, as the user wrote it.
struct TableClauses {
  std::vector<std::string> columns;  // with types and clauses; empty if there is no clause or option to keep
  std::string options;               // each after a line break
};

// `head` is the statement up to any query, and `columns` are the dynamic table's, in stored form. The error names what
// would be lost.
std::expected<TableClauses, std::string> clauses_of(std::string_view head, const std::vector<std::string>& columns);

}  // namespace dtplan::analysis::ddl

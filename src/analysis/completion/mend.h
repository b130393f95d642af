#pragma once

#include "analysis/completion/words.h"

namespace dtplan::analysis::completion {

// A query that parses, in which `cursor_name` sees the same names as the cursor does.
struct Mended {
  enum class Wants : std::uint8_t { nothing, table, value, own_column, shared_column };

  Wants wants = Wants::nothing;
  std::string query;
};

// Null unless the cursor is in a query or in DML, which may be part of a larger statement.
std::optional<Mended> mend(Words statement);

class ParsedQuery {
 public:
  explicit ParsedQuery(std::string_view query);

  const ast::Query* query() const;  // null if it does not parse
  Span cursor() const;

 private:
  SourceFile file_;
  sql::Script script_;
};

}  // namespace dtplan::analysis::completion

#pragma once

#include <map>

#include "base/source.h"
#include "sql/scanner.h"

namespace dtplan::change::renaming {

bool is_sql_file(std::string_view path);

// The parts of a file where a word cannot mean a table or a column: comments, messages, paths in a stage, and the
// names that a routine declares for itself.
class InertText {
 public:
  explicit InertText(const SourceFile& file);

  bool holds(Span word) const;

 private:
  using Tokens = std::span<const sql::Token>;

  void add(std::string_view part);
  void read_sql(std::string_view text, bool is_body);
  void read_statement(std::string_view text, Tokens tokens, bool is_body);
  void read_code(std::string_view text, std::string_view language);

  std::string text_;
  std::map<std::size_t, std::size_t> parts_;  // maps each part's end offset to its start offset
};

}  // namespace dtplan::change::renaming

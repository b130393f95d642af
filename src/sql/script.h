#pragma once

#include "base/mapped_text.h"
#include "sql/ast/statement.h"

namespace dtplan::sql {

// A comment that starts with "dtplan:".
struct Directive {
  Span span;
  std::string text;  // what follows the colon
  // The statement that it applies to: the one around it, the one that ends before it on its line, or else the next.
  Span statement;
  bool starts_line = false;
};

struct Script {
  std::vector<ast::Statement> statements;  // those that matter, in order
  std::vector<Finding> findings;
  std::vector<Directive> directives;
  std::vector<std::string> maybe_altered;  // the bare names in ALTER TABLE statements that were not understood
  std::size_t analyzed = 0;
  std::size_t skipped = 0;
  std::size_t failed = 0;
  bool is_doubtful = false;  // Snowflake may never get this text, so nothing in it is a certain syntax error
};

// A statement that is not understood becomes a finding, and the others are still read. If it defines an object whose
// name can be read, the object is kept too, marked `unreadable`.
Script parse_script(const MappedText& text, bool rests_on_guess = false);

}  // namespace dtplan::sql

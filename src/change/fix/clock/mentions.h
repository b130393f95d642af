#pragma once

#include <expected>

#include "change/fix/clock/table_uses.h"

namespace dtplan::change {

// Finds the statements that would fail if a table became a view, such as ALTER DYNAMIC TABLE and GRANT ... ON TABLE. It
// searches scripts and the bodies of tasks and procedures.
class Mentions {
 public:
  explicit Mentions(const Side& side);

  // The edits that keep these statements working once the table is a view over its base, or why that is impossible.
  std::expected<std::vector<Edit>, std::string> redirected(const Object& table) const;

 private:
  struct Mention {
    const project::Script* script = nullptr;
    Span statement;
    Span kind;  // DYNAMIC TABLE, or TABLE
    Span name;
    bool is_in_quotes = false;
  };

  void read(const project::Script& script, Span text, int depth, bool is_in_quotes);
  void find_needs_through_views();
  Span other_definition(const Object& table) const;

  const Side& side_;
  std::multimap<std::string, Mention> by_last_part_;
  TableUses uses_;
  std::multimap<Name, const catalog::Action*> definitions_;  // those outside versioned migrations, which may run again
  std::map<const Object*, Span> needed_through_views_;
};

}  // namespace dtplan::change

#pragma once

#include "resolve/tree.h"

namespace dtplan::resolve {

// The names that an expression can see: a FROM clause's tables, the select list's aliases, and the scopes around it.
struct Scope {
  struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = UINT32_MAX;
  };

  Scope* outer = nullptr;
  ScanId block{};
  Clause clause = Clause::from;  // the clause that is being bound
  From from;
  const ast::Select* select = nullptr;
  std::span<const std::string> parameters;  // of a function or a lambda

  // For USING and NATURAL joins: the column that each shared name means, and both sides' copies of it, which `*` skips
  // because it lists each shared name once.
  std::vector<std::pair<std::string_view, ColumnRef>> shared;
  FlatSet<ColumnId> hidden;

  Range nearest;               // the sources to search first, such as the two sides of an ON's join
  bool vague = false;          // there may be names that dtplan cannot see, so none is reported as missing
  bool last_resort = false;    // a non-LATERAL subquery in FROM looks here only if nothing else can match
  bool is_merge = false;       // a MERGE's USING cannot see the target
  bool in_window = false;      // inside OVER (...), which can also use aliases defined later
  bool in_expression = false;  // the ORDER BY key is more than a plain name
  std::optional<FlatSet<std::string_view>> all_aliases;  // made on first use
};

}  // namespace dtplan::resolve

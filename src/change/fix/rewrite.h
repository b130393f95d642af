#pragma once

#include "change/fix/definition.h"

namespace dtplan::change {

struct Proposal {
  std::vector<Edit> edits;  // none when the rewrite does not apply
  std::string summary;      // an imperative clause
  std::string caveat;
  std::optional<Name> creates;
  std::vector<std::pair<std::string, std::string>> new_files;  // each path with its text
  std::string base_name;        // if the table becomes a view, the name of its base table as written
  bool moves_comments = false;  // the rewrite itself preserves the comments in the text that it replaces
  bool assumes = false;         // safe only if `caveat` holds; `declined` says why there is no safe rewrite
  std::string declined;         // why there are no edits: a clause

  // Adds the edit unless it overlaps an earlier one, in which case the next pass finds it again.
  void add(Edit edit);
};

struct Rewrite {
  enum class Scope { head, query, statement };  // the part that it edits; `head` is the text before the query

  std::string_view name;
  Scope scope = Scope::query;
  bool safe = false;                    // cannot change a result
  std::vector<std::string_view> rules;  // the rules whose blockers it removes
  Proposal (*propose)(const Definition&) = nullptr;
};

// In the order in which they are tried. Each has a file under rewrites/.
std::span<const Rewrite> rewrites();
const Rewrite& pinning();
const Rewrite& clock_lifting();  // has no `propose`: it is planned across tables, in clock/

Proposal pin_mode(const Definition& definition);
Proposal group_set_operation(const Definition& definition);
Proposal join_subquery(const Definition& definition);
Proposal unite_grouping_sets(const Definition& definition);
Proposal join_scalar_subquery(const Definition& definition);
Proposal move_join_condition(const Definition& definition);
Proposal pick_least_value(const Definition& definition);
Proposal give_grouping_a_table(const Definition& definition);

// Whether a fix can add a CREATE next to the object's own, with a name derived from the object's name.
bool can_gain_a_statement(const Object& object);

}  // namespace dtplan::change

#pragma once

#include "change/compare/side.h"
#include "change/fix/code.h"

namespace dtplan::change {

// A table or view to rewrite. Its tree's spans are the user's own text, token for token.
struct Site {
  const Side& side;
  const Object& object;
  const resolve::Body& body;
  const Code& code;
  std::span<const model::Reason* const> blockers;  // those to remove; all lie in this definition

  const ast::Query& query() const { return *object.written->query; }
  bool is_blocked_at(Span span) const;
  const resolve::Block& block_of(const ast::Select& select) const;
  const resolve::Call* call_of(const ast::Expression& node) const;

  // Whether it may give other rows when it is worked out twice, or in another place.
  bool is_unsteady(Span span) const;
};

struct Proposal {
  std::vector<Edit> edits;  // none when the rewrite does not apply
  std::string summary;      // an imperative clause
  std::string caveat;
  std::optional<Name> creates;

  // Adds the edit unless it overlaps an earlier one, in which case the next pass finds it again.
  void add(Edit edit);
};

struct Rewrite {
  enum class Scope { head, query, statement };  // what it must be able to edit

  std::string_view name;
  Scope scope = Scope::query;
  bool safe = false;                    // cannot change a result
  std::vector<std::string_view> rules;  // the blockers that it is for; none: any
  Proposal (*propose)(const Site&) = nullptr;
};

// In the order in which they are tried. Each has a file under rewrites/.
std::span<const Rewrite> rewrites();
const Rewrite& pinning();

Proposal pin_mode(const Site& site);
Proposal group_set_operation(const Site& site);
Proposal join_subquery(const Site& site);
Proposal unite_grouping_sets(const Site& site);
Proposal move_clock_to_view(const Site& site);
Proposal split_table(const Site& site);

// How a select item's name is written; empty when it has none.
std::string written_name(const Code& code, const ast::SelectItem& item);
std::string stored_name(const ast::SelectItem& item);
Span span_of(const Code& code, const ast::SelectItem& item);  // with its alias

// What a position in GROUP BY or ORDER BY stands for, counted from 0.
std::optional<std::size_t> position_of(const ast::Expression& key);

}  // namespace dtplan::change

#pragma once

#include "change/fix/access.h"

// Decides which tables have the clock lifted out, for all tables at once, from upstream to downstream.
namespace dtplan::change {

struct ClockOptions {
  bool drop_stamps = false;
  bool counts_stamps = false;
  std::function<bool(const Object&, Rewrite::Scope)> can_edit;
  std::function<bool(const model::Table&, bool has_own_blocker)> is_wanted;
  std::function<int(const Object&)> failures;  // how many earlier attempts to edit the object failed
};

struct ClockEdit {
  const Object* object = nullptr;
  Proposal proposal;
  bool frees_it = false;
  std::set<std::string> dropped_columns;
  std::vector<const Object*> lifted_inputs;
  std::vector<Edit> elsewhere;  // edits to other statements that name the table
};

struct ClockPlan {
  std::vector<ClockEdit> edits;
  std::vector<std::pair<const model::Table*, std::string>> declined;
  std::vector<UnreadStamps> unread_stamps;
};

ClockPlan plan_clock_lifting(const Side& side, const Access& access, const ClockOptions& options);

}  // namespace dtplan::change

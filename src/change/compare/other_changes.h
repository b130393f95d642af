#pragma once

#include "change/compare/removals.h"

namespace dtplan::change {

// What a change does to an object other than a dynamic table.
struct OtherChange {
  enum class Kind { added, removed, modified };

  Kind change = Kind::modified;
  catalog::Kind kind = catalog::Kind::table;
  Name name;
  std::string project;
  Span span;                       // on the old side, for a definition that is gone
  std::vector<std::string> edits;  // "SCHEDULE", "body", "left suspended"
};

std::string_view to_string(OtherChange::Kind change);

// Tasks first, then streams, then the rest by kind and name.
std::vector<OtherChange> other_changes(const Deployment& deployment, const Removals& removals);

// The tasks that were running, and that the change edits (or whose graph it edits) without resuming them.
std::set<std::string> tasks_left_suspended(const Deployment& deployment);

}  // namespace dtplan::change

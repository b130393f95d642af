#pragma once

#include <optional>
#include <string>
#include <vector>

#include "change/compare/other_changes.h"
#include "change/sides/sides.h"

namespace dtplan::change {

struct TableChange {
  enum class Kind { added, removed, modified, affected };  // affected: its own definition is the same

  Kind kind = Kind::modified;
  std::optional<std::size_t> before;  // indexes of the two pipelines' tables
  std::optional<std::size_t> after;
  std::vector<std::string> edits;  // the parts of its definition that differ: "query", "TARGET_LAG"
  std::string cause;               // why it changes, as a clause: "it is new"
  bool reinitializes = false;
  bool loses_grants = false;
  bool is_withheld = false;      // its tool will not deploy the edit
  cost::Range one_time_credits;  // of its first build, or of building it again
};

std::string_view to_string(TableChange::Kind kind);

// Whether Snowflake and the deployment tool will accept every statement that runs.
enum class Deploys { succeeds, fails, unknown };

std::string_view to_string(Deploys deploys);

inline constexpr double least_credits = 1e-6;  // a smaller difference is rounding

// What a change does to the plan, and what deploying it does.
struct Diff {
  const Sides& sides;
  std::vector<TableChange> changes;  // by project, then name
  std::vector<OtherChange> other_changes;
  Deploys deploys = Deploys::succeeds;
  bool does_harm = false;         // something that works will break, or data will be lost
  std::vector<Finding> findings;  // those that the change introduces
  std::vector<Finding> resolved;  // findings that the change removes; their spans are on the old side
  cost::Range credits_delta;      // for a month
  cost::Range one_time_credits;
  std::vector<std::string> assumptions;  // about how it is deployed

  const model::Table* before(const TableChange& change) const {
    return change.before ? &sides.before.pipeline.tables[*change.before] : nullptr;
  }
  const model::Table* after(const TableChange& change) const {
    return change.after ? &sides.after.pipeline.tables[*change.after] : nullptr;
  }
  bool is_repair(const TableChange& change) const {
    return change.before && change.after && !change.is_withheld &&
           before(change)->outcome.verdict == model::Verdict::rejected &&
           after(change)->outcome.verdict < model::Verdict::rejected;
  }
  const model::Table& table(const TableChange& change) const {
    return *(change.after ? after(change) : before(change));
  }
};

Diff compare(const Sides& sides);

}  // namespace dtplan::change

#pragma once

#include "change/fix/fixes.h"
#include "change/fix/rewrite.h"

namespace dtplan::change {

// A rewrite of one definition that has not been verified yet.
struct Trial {
  const Object* object = nullptr;
  const Rewrite* rewrite = nullptr;
  std::set<const model::Table*> tables;  // the tables that it should help to make incremental
  std::set<std::string> rules;
  std::optional<Name> creates;
  std::set<std::string> dropped_columns;
  std::vector<Fix> companions;  // new files, and edits to other statements, that go with it
  Fix fix;
};

// Which of the trials that were made together missed their aim, or harmed a table.
// The result has the reason for each that failed, and is empty for the others.
std::vector<std::string> failed_trials(const Side& before, const Side& after, std::span<const Trial> trials);
bool has_failure(std::span<const std::string> failures);

}  // namespace dtplan::change

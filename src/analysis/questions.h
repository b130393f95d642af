#pragma once

#include "analysis/unknowns.h"

// What `init` asks for: the few values that narrow the bill's range most, found by planning again with each.
namespace dtplan::analysis {

struct TotalBill {
  cost::Range dollars;  // a month, for everything
  std::size_t unpriced = 0;
};

struct Question {
  Unknown unknown;
  TotalBill after;  // the bill if this question and the earlier ones get their example answers
};

struct TargetBill {
  std::string name;
  std::optional<TotalBill> bill;  // null if it was not planned
};

struct Questions {
  TotalBill before;
  std::vector<Question> asked;      // those under one heading are together
  std::vector<TargetBill> targets;  // if there are several, and none has been chosen; production first
};

// Chooses no more questions than fit, with their headings, in 15 lines of dtplan.toml.
Questions choose_questions(const Analysis& analysis);

}  // namespace dtplan::analysis

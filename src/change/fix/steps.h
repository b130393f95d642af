#pragma once

#include "change/fix/fixes.h"

// The fixes of a project as steps that a person can take one by one.
namespace dtplan::change {

struct Step {
  std::size_t number = 0;
  std::string rule;
  std::string description;  // a sentence, without its full stop
  std::string caveat;
  bool safe = true;
  Fix::Delivery delivery = Fix::Delivery::in_place;
  std::vector<const Fix*> fixes;   // in dependency order; the first gives the step's location
  std::vector<std::size_t> needs;  // the numbers of earlier steps
  std::vector<std::size_t> frees;  // the tables that it makes incremental, as indexes before any fix
  cost::Range credits_delta;
};

struct StillFull {
  const model::Table* table = nullptr;  // as it is after all the steps
  std::vector<std::string> rules;
  std::string why;  // what a person must decide
};

// The steps, and the tables that stay FULL after them. The analysis and the fixes must outlive it.
struct Unblocking {
  const analysis::Analysis& analysis;
  const Fixes& fixes;
  std::vector<Step> steps;
  std::vector<StillFull> remaining;
  cost::Range credits_delta;
};

Unblocking plan_steps(const analysis::Analysis& analysis, const Fixes& fixes);

// Limits `plan.remaining` to `table` and its upstream tables.
void keep_remaining_above(Unblocking& plan, std::size_t table);

// Keeps only those steps. Throws Error for a number that no step has, or a step that needs one that is left out.
void keep_steps(Unblocking& plan, const std::set<std::size_t>& numbers);

struct Written {
  std::vector<const Step*> steps;
  std::vector<std::string> failures;  // each names a file and the cause
};

// Writes the steps that edit files. Each file is replaced atomically, after the files that define what it refers to, so
// an interruption leaves no dangling name. A step is written whole or not at all.
Written write_steps(std::span<const Step> steps);

}  // namespace dtplan::change

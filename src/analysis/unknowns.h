#pragma once

#include "analysis/analysis.h"

namespace dtplan::analysis {

// One key under one heading of dtplan.toml, with which a person could replace a guess.
struct Unknown {
  std::string section;
  std::string name;  // a name or a pattern, as it is typed; empty for a section that takes none
  std::string key;
  std::string example;
  bool needs_deployment = false;    // it can only be measured on a running pipeline
  std::vector<std::string> covers;  // the objects for which it is a guess, those that matter most first
};

// Returns at most a few entries for each key, however large the project. A pattern such as `RAW.*` is suggested only if
// it would override no figure that the repository already gives.
std::vector<Unknown> list_unknowns(const Analysis& analysis);

}  // namespace dtplan::analysis

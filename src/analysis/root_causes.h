#pragma once

#include "analysis/explanation.h"

namespace dtplan::analysis {

// The causes that one rule found.
struct RootCause {
  const Cause* first = nullptr;  // the nearest
  std::size_t count = 0;
  std::vector<std::size_t> tables;  // the tables that have these causes, nearest first
};

// The most serious class of obstacle first, and within it the most common.
std::vector<RootCause> root_causes(std::span<const Cause> causes);

}  // namespace dtplan::analysis

#pragma once

#include <optional>
#include <span>

#include "base/finding.h"

namespace dtplan::analysis {

// Which findings make a run fail.
struct Gate {
  std::optional<Severity> least = Severity::warning;  // the lowest severity that fails; null if none does
  bool strict = false;  // also fail on likely warnings and on findings of unknown confidence

  bool fails(const Finding& finding) const;
  bool fails(std::span<const Finding> findings) const;
};

// What a certain or likely error says will happen. Null for any other finding.
std::optional<Harm> harm_of(const Finding& finding);

}  // namespace dtplan::analysis

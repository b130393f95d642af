#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/finding.h"

namespace dtplan::change {

// FNV-1a, as 16 hex digits. Baselines and PagerDuty's incidents store it, so it must never change.
std::string lasting_hash(std::string_view text);

// The parts of a finding that stay the same when its lines move, its file is reformatted or its figures change.
struct Imprint {
  std::string fingerprint;  // a hash of the rule and the object, or of the offending text if there is no object
  std::string rule;
  std::string object;
  std::string file;
  std::string detail;  // a hash of the offending text, to tell apart findings with the same fingerprint
  Severity severity = Severity::warning;
  Confidence confidence = Confidence::certain;
};

std::vector<Imprint> imprints_of(std::span<const Finding> findings);

// The fingerprints with ":1", ":2" and so on appended, so that repeated ones are unique.
std::vector<std::string> numbered_fingerprints(std::span<const Finding> findings);

struct Matching {
  std::vector<bool> known;  // for each new imprint: an old one matches it, and was at least as severe
  std::vector<std::optional<std::size_t>> partners;  // for each new one: the old one with which it was paired
  std::vector<bool> gone;                            // for each old one: it has no successor
};

Matching match(std::span<const Imprint> before, std::span<const Imprint> after);

}  // namespace dtplan::change

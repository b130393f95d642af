#pragma once

#include <filesystem>

#include "change/baseline/fingerprint.h"

// A file of findings that a project has accepted for now. docs/pre-merge.md describes its format.
namespace dtplan::change {

// Returns how many findings were written. Budget findings are left out: to accept a cost, raise the budget.
std::size_t write_baseline(const std::filesystem::path& file, std::span<const Finding> findings);

// Throws Error with the file and the cause.
std::vector<Imprint> read_baseline(const std::filesystem::path& file);

struct Sifted {
  std::vector<Finding> fresh;
  std::vector<Finding> accepted;
  std::size_t stale = 0;  // entries that match no finding
};

Sifted sift(std::span<const Imprint> baseline, std::span<const Finding> findings);

}  // namespace dtplan::change

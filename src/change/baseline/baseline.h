#pragma once

#include <filesystem>

#include "change/baseline/fingerprint.h"

// A file of findings that a project has accepted for now. docs/pre-merge.md describes its format.
namespace dtplan::change {

// Returns how many it holds. A budget is left out: its own setting is the place to accept a cost.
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

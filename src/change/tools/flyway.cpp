#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "change/tools/history_keeper.h"
#include "project/files/paths.h"

// Follows Flyway's ChecksumCalculator, MigrationInfoImpl.validate and ResourceNameValidator.
namespace dtplan::change {
namespace {

// Flyway's checksum ignores line breaks.
bool same_flyway_checksum(std::string_view a, std::string_view b) {
  const auto kept = std::views::filter([](char c) { return c != '\r' && c != '\n'; });
  return a == b || std::ranges::equal(a | kept, b | kept);
}

bool fails_validation(const project::Migration& migration, std::string_view state) {
  const std::string subject = fmt("{}:{}", migration.is_versioned() ? "versioned" : "repeatable", state);
  const auto matches = [&](const std::string& pattern) { return project::glob_matches(pattern, subject); };
  return migration.rules->validates && std::ranges::none_of(migration.rules->ignore_patterns, matches);
}

bool flyway_stops_at(Irregularity irregularity, const project::Migration& migration) {
  switch (irregularity) {
    case Irregularity::edited:
    case Irregularity::renamed: return fails_validation(migration, "success");
    case Irregularity::removed: return fails_validation(migration, "missing");
    case Irregularity::removed_newest: return fails_validation(migration, "future");
    case Irregularity::late: return fails_validation(migration, "ignored");
    case Irregularity::misnamed:
      return migration.rules->validates_names && project::extension_of(migration.path) == "sql";
  }
  return false;
}

}  // namespace

const HistoryKeeper flyway_keeper{.name = "Flyway",
                                  .source = "https://github.com/flyway/flyway",
                                  .same_checksum = same_flyway_checksum,
                                  .stops_at = flyway_stops_at,
                                  .to_allow_late = "set `outOfOrder` in Flyway's settings",
                                  .to_accept_edit = "run `flyway repair` wherever it has been applied"};

}  // namespace dtplan::change

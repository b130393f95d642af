#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtplan::project {

// What a file's name says: V1.2__orders.sql, R__views.sql.
struct MigrationName {
  enum class Kind { baseline, versioned, repeatable, always, undo };  // in the order of replay

  Kind kind = Kind::versioned;
  std::string version;  // numbers without leading zeros, joined by dots: 1_02 and 1.2 are one version
  std::string description;
};

std::optional<MigrationName> parse_migration_name(std::string_view file_name);

// Compares runs of digits as numbers, so that V2.9 comes before V2.10.
bool naturally_before(std::string_view a, std::string_view b);

}  // namespace dtplan::project

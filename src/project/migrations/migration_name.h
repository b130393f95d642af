#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtplan::project {

enum class MigrationTool { schemachange, flyway, either };

// What a file's name says: V1.2__orders.sql, R__views.sql.
struct MigrationName {
  enum class Kind { baseline, versioned, repeatable, always, undo };  // in the order of replay

  Kind kind = Kind::versioned;
  std::string version;  // for comparing: Flyway takes 1_02 and 1.2.0 as equal, and schemachange does not
  std::string written_version;
  std::string description;
};

// How a tool wants its files named. Only Flyway lets that be changed.
struct MigrationNaming {
  MigrationTool tool = MigrationTool::either;
  std::string versioned = "V";
  std::string repeatable = "R";
  std::string undo = "U";
  std::string baseline = "B";
  std::string separator = "__";
  std::vector<std::string> suffixes = {".sql"};

  std::optional<MigrationName> parse(std::string_view file_name) const;
  bool is_callback(std::string_view file_name) const;

  // For a name that does not parse: whether it looks like a mistyped migration name.
  bool is_near_miss(std::string_view file_name) const;

  std::string described() const;
};

// Compares runs of digits as numbers, so that V2.9 comes before V2.10.
bool naturally_before(std::string_view a, std::string_view b);

}  // namespace dtplan::project

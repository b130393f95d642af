#pragma once

#include <string_view>

#include "project/migrations/migration.h"

namespace dtplan::change {

// The ways in which a change can conflict with the history of applied migrations.
enum class Irregularity {
  edited,          // this and the next three apply to a migration that has already run
  renamed,         // its description changed, but not its version
  removed,         // or moved to where the tool does not look
  removed_newest,  // removed, and no higher version is left
  late,            // a new one, whose version is below an applied one
  misnamed,        // a new file that the tool does not take for a migration
};

// How a migration tool checks its history.
struct HistoryKeeper {
  std::string_view name;
  std::string_view source;
  bool (*same_checksum)(std::string_view a, std::string_view b) = nullptr;
  bool (*stops_at)(Irregularity irregularity, const project::Migration& migration) = nullptr;
  std::string_view to_allow_late;   // this and the next are advice, worded to follow "or" in a message
  std::string_view to_accept_edit;  // empty if the tool never stops at an edited migration
};

extern const HistoryKeeper flyway_keeper;
extern const HistoryKeeper schemachange_keeper;

}  // namespace dtplan::change

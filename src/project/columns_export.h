#pragma once

#include <filesystem>

#include "project/outside.h"

namespace dtplan::project {

// Whether the file starts with a saved result of the view COLUMNS, of ACCOUNT_USAGE or of an INFORMATION_SCHEMA.
bool is_columns_export(const std::filesystem::path& file);

// Reads the tables in exports, snapshots or folders of them into `outside`, replacing any of the same name. Throws
// Error for a path with no such rows, and for an unreadable row: skipping it would make its column seem missing.
void read_columns_exports(const std::vector<std::filesystem::path>& paths, Outside& outside);

}  // namespace dtplan::project

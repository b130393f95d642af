#pragma once

#include <filesystem>
#include <string>

#include "project/project.h"
#include "tabular/rows.h"

namespace dtplan::project {

bool has_export_extension(const std::filesystem::path& file);

// Whether these columns are the header of any result that dtplan knows. One file may hold several results, and a reader
// that missed a header would report the rows below it as broken.
bool is_any_result(tabular::Columns columns);

// Whether the file is a saved result of SHOW DYNAMIC TABLES, or a snapshot with one. Reads no further than it must.
bool is_account_export(const std::filesystem::path& file);

// Adds it as a project. Each definition is a source of its own, shown as `FILE[DATABASE.SCHEMA.TABLE]`.
void read_account_export(const std::filesystem::path& file, const std::string& shown, Repository& repository);

}  // namespace dtplan::project

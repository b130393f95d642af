#pragma once

#include <string>
#include <vector>

#include "project/dbt/model.h"
#include "project/sql_text.h"

// Column lists from seeds, contracts and catalog.json. A function returns an empty list unless it knows all columns.
namespace dtplan::project::dbt {

std::vector<ColumnText> seed_columns(const Project& project, const Model& seed);

// Empty without an enforced contract, because YAML then lists only the columns that someone chose to describe.
std::vector<ColumnText> contract_columns(const Model& model);

// Whether a hook or a later incremental run may add columns to those that the first run creates.
bool may_gain_columns(const Model& model);

// Loads catalog.json, or gives a null node if it is missing or broken. The models' columns are skipped, because a
// model's SQL may have changed since the catalog was written.
Node load_catalog(Workspace& workspace, const std::string& path);

void take_source_columns(const Project& project, const Node& catalog);

}  // namespace dtplan::project::dbt

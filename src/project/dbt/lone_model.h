#pragma once

#include "project/workspace.h"

// A model that is read without its project, as from standard input.
namespace dtplan::project::dbt {

bool is_written_for_dbt(const SourceFile& file);
bool is_lone_model(const SourceFile& file);  // written for dbt, and configured as a dynamic table
Script read_lone_model(Workspace& workspace, const SourceFile& file);

}  // namespace dtplan::project::dbt

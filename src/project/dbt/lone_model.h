#pragma once

#include "project/workspace.h"

// A model that is read without its project, as from standard input.
namespace dtplan::project::dbt {

bool is_lone_model(const SourceFile& file);
Script read_lone_model(Workspace& workspace, const SourceFile& file);

}  // namespace dtplan::project::dbt

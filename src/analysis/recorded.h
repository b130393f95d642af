#pragma once

#include "analysis/compilation.h"

namespace dtplan::analysis {

// Gives the sources and tables what dbt's files and the project's pipes say about their data.
void add_recorded(const Compilation& compilation, model::Pipeline& pipeline);

// dbt's catalog is seldom committed, so one side of a comparison may lack it. This gives `to` the sizes from the
// catalog of `from`. Returns whether anything changed.
bool share_catalog(const model::Pipeline& from, model::Pipeline& to);

}  // namespace dtplan::analysis

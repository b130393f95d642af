#pragma once

#include "change/compare/sources.h"

namespace dtplan::change {

// Why each table of the new side reinitializes, as a clause; empty for one that does not. A new table's first build
// is no reinitialization.
std::vector<std::string> rebuild_causes(const Deployment& deployment, const SourceChanges& sources);

}  // namespace dtplan::change

#pragma once

#include <functional>

#include "analysis/analysis.h"

namespace dtplan::change {

// Visits, upstream first, the tables that are FULL only because REFRESH_MODE = AUTO is cautious. Stating the mode
// ("pinning" it) makes them incremental. `accept` is told whether the table reads one that this pass has made
// incremental, and returns whether to pin it. One pass handles a chain of any length.
void visit_cautious_tables(const analysis::Analysis& analysis,
                           const std::function<bool(const model::Table&, bool)>& accept);

}  // namespace dtplan::change

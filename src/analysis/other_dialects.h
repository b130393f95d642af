#pragma once

#include "catalog/catalog.h"

namespace dtplan::analysis {

// Withdraws errors in files that Snowflake may never run: those written for another database, and loose files that
// define nothing. A syntax error there is reported as a statement that was not understood.
void excuse_other_dialects(std::span<const catalog::ParsedScript> scripts, std::vector<Finding>& findings);

}  // namespace dtplan::analysis

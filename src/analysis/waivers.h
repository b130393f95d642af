#pragma once

#include <span>
#include <vector>

#include "catalog/catalog.h"

namespace dtplan::analysis {

// Removes the findings that `-- dtplan: allow RULE: the reason` comments cover, and adds one for each such comment
// that is malformed or covers nothing.
void apply_waivers(std::span<const catalog::ParsedScript> scripts, std::vector<Finding>& findings);

}  // namespace dtplan::analysis

#pragma once

#include <span>
#include <vector>

#include "catalog/catalog.h"

namespace dtplan::analysis {

// A script reuses a parse from `earlier` only if its text is the same and maps to the same places in the same
// SourceFile objects. So a reused parse never points into a file that the new script does not keep alive.
std::vector<catalog::ParsedScript> parse_scripts(const project::Repository& repository,
                                                 std::span<const catalog::ParsedScript> earlier, unsigned jobs);

std::shared_ptr<const sql::Script> parse(const project::Script& script);

}  // namespace dtplan::analysis

#pragma once

#include <functional>
#include <map>
#include <set>

#include "analysis/analysis.h"

namespace dtplan::analysis {

// The tables and views that a trial removed, each with the dynamic tables that still read it. No finding says so, since
// a name that the project does not define is taken to be defined elsewhere. `is_tried` tells which text is the trial's.
std::map<Name, std::set<Name>> readers_of_removed(const Analysis& before, const Analysis& after,
                                                  const std::function<bool(const Span&)>& is_tried);

}  // namespace dtplan::analysis

#pragma once

#include "refresh/summary.h"

// A plain view only filters and passes on the rows of one other view, and has no findings. Every table that reads a
// long chain of them would walk the whole chain, so the first view is changed to read the last one's source directly.
namespace dtplan::refresh {

// Returns the id of the next plain view below each plain view.
std::map<std::size_t, std::size_t> shorten_view_runs(const catalog::Catalog& catalog, Summaries& summaries);

}  // namespace dtplan::refresh

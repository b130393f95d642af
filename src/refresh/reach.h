#pragma once

#include "refresh/rule.h"

namespace dtplan::refresh {

// The table, then every view and SQL function that it uses, breadth first. One appears twice only if it is called from
// different clauses, or is read both with and without a refresh boundary.
std::vector<Reached> reach(const Summaries& summaries, const catalog::Object& table);

// The table's steps, with each read of a view replaced by that view's steps. Children come first, and a view that is
// read twice is expanded once.
std::vector<PlacedStep> expand_views(std::span<const Reached> reached);

}  // namespace dtplan::refresh

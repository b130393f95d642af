#pragma once

#include "change/fix/clock/lifting.h"

// Rewrites the statement, or the dbt model, after the clock has been lifted from its query.
namespace dtplan::change {

// Updates the column list in `CREATE DYNAMIC TABLE t (a, b)`: lifted columns go, and helpers are added. The types and
// comments of lifted columns move into their formulas. Returns false, with the reason in `lifting`, if a property such
// as CLUSTER BY needs a lifted column.
bool adapt_column_list(Lifting& lifting, LiftedColumns& columns);

// Renames the table, and adds a view with the old name that returns the original columns, except `left_out`.
Proposal put_view_on_top(Lifting& lifting, const LiftedColumns& columns, const std::set<std::string>& left_out);

}  // namespace dtplan::change

#pragma once

#include "cost/plan.h"

namespace dtplan::cost {

// Sets each table's `end_to_end`.
void add_load_delays(const Problem& problem, Plan& plan);

}  // namespace dtplan::cost

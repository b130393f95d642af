#pragma once

#include "analysis/analysis.h"

namespace dtplan::analysis {

// The bill if every source of unknown cadence loads this often.
struct CadenceBill {
  std::string_view loads_every;  // as the setting spells it
  cost::Totals totals;
};

// One bill for each usual cadence, the most frequent first. Empty if no source of unknown cadence affects the bill.
std::vector<CadenceBill> bills_by_cadence(const Analysis& analysis);

}  // namespace dtplan::analysis

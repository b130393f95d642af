#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "cost/plan.h"

namespace dtplan::cost {

struct Scenarios {
  const Scenario& low;
  const Scenario& expected;
  const Scenario& high;

  // The figure's range over the three scenarios. The high scenario can give the lowest figure: slower refreshes may
  // skip ticks, and so run less often.
  template <typename Figure>
  Range range_of(Figure figure) const {
    const double usual = figure(expected);
    const auto [least, most] = std::minmax({figure(low), usual, figure(high)});
    return {least, usual, most};
  }
};

// Lists every guess behind the plan. The plan's tables and warehouses must already be filled in.
std::vector<Assumption> list_assumptions(const Problem& problem, const Scenarios& scenarios, const Plan& plan);

// The heading in dtplan.toml for an object: [tables."SHOP.MARTS.SALES"].
std::string settings_heading(std::string_view section, std::string_view name);

}  // namespace dtplan::cost

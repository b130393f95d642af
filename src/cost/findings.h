#pragma once

#include <string>
#include <vector>

#include "cost/plan.h"

namespace dtplan::cost {

void find_schedule_problems(const Problem& problem, const Plan& plan, std::vector<Finding>& findings);
void find_waste(const Problem& problem, const Plan& plan, const settings::Budget& budget,
                std::vector<Finding>& findings);

bool exceeds(const Plan& plan, const settings::Budget& budget);

// The main cause of a table's peak lag, as a clause: "its own refresh takes 6.4 min".
std::string bottleneck_of(const Problem& problem, const Scenario& scenario, std::size_t table);

// Makes a finding of `likely` confidence about a table. It points at `option` if the table has that option.
Finding finding_about(const model::Table& table, const char* rule, Severity severity, Span option, std::string message);

// A finding that is based on guesses is only a note.
inline Severity severity_for(Basis basis) { return basis == Basis::guesses ? Severity::note : Severity::warning; }

}  // namespace dtplan::cost

#pragma once

#include <string>
#include <vector>

#include "cost/plan.h"

namespace dtplan::cost {

void find_schedule_problems(const Problem& problem, const Plan& plan, std::vector<Finding>& findings);
void find_waste(const Problem& problem, const Plan& plan, const settings::Budget& budget,
                std::vector<Finding>& findings);

bool exceeds(const Plan& plan, const settings::Budget& budget);

// What most of a table's peak lag is owed to, as a clause.
std::string bottleneck_of(const Problem& problem, const Scenario& scenario, std::size_t table);

// A likely finding about a table, at `option` if the table has that.
Finding finding_about(const model::Table& table, const char* rule, Severity severity, Span option, std::string message);

// What rests on guesses is only worth a note.
inline Severity severity_for(Basis basis) { return basis == Basis::guesses ? Severity::note : Severity::warning; }

}  // namespace dtplan::cost

#pragma once

#include <span>

#include "schedule/jobs.h"

namespace dtplan::schedule {

// Simulates a whole cycle run by run if that takes at most `most_runs` runs. For a larger pipeline it simulates one
// tick of each period and repeats the result on each job's rhythm, which keeps the time linear in the number of jobs.
Simulation simulate(std::span<const Job> jobs, std::span<const Capacity> warehouses, double most_runs = 40'000);

}  // namespace dtplan::schedule

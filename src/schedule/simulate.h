#pragma once

#include <span>

#include "schedule/jobs.h"

namespace dtplan::schedule {

// Plays a whole cycle run by run when that takes at most `most_runs`. A larger pipeline is played for one tick of each
// speed, and what happened there is repeated on each job's rhythm, which keeps the time linear in the number of jobs.
Simulation simulate(std::span<const Job> jobs, std::span<const Capacity> warehouses, double most_runs = 40'000);

}  // namespace dtplan::schedule

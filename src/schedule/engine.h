#pragma once

#include <functional>
#include <span>

#include "schedule/jobs.h"

namespace dtplan::schedule {

struct Run {
  std::size_t job = 0;
  int cluster = 0;  // 0 for the MIN_CLUSTER_COUNT clusters together; 1, 2, ... for the extra ones
  double tick = 0;
  double previous_timestamp = 0;
  double queued = 0;
  double start = 0;  // on the warehouse
  double end = 0;
};

// Calls `take` with each job's first run and with every run whose tick is before `horizon`, in the order in which they
// request a warehouse. `rhythms` replaces the jobs' own rhythms. A job whose rhythm has no loads does not run.
void run_jobs(std::span<const Job> jobs, std::span<const Rhythm> rhythms, std::span<const Capacity> warehouses,
              double horizon, const std::function<void(const Run&)>& take);

}  // namespace dtplan::schedule

#pragma once

#include <span>
#include <vector>

#include "schedule/engine.h"
#include "schedule/meter.h"

namespace dtplan::schedule {

// The billing input for one cluster. A user is a job, or several jobs that are billed together.
struct ClusterUsage {
  struct Member {
    std::size_t job = 0;
    double part = 1;
  };

  std::vector<Use> uses;
  std::vector<std::vector<Member>> users;
};

struct Usage {
  double cycle = shortest_period;
  std::vector<ClusterUsage> clusters;  // numbered as in Run
};

// For how many idle seconds after a run the cluster's time is still charged to that job.
double metered_linger(const Capacity& capacity, int cluster);

// Both fill in each job's runs, peak lag and queueing, and return each warehouse's usage. `rhythms` are simplified.
std::vector<Usage> play_cycle(std::span<const Job> jobs, std::span<const Rhythm> rhythms,
                              std::span<const Capacity> warehouses, Cycle cycle, std::span<JobResult> results);
std::vector<Usage> repeat_samples(std::span<const Job> jobs, std::span<const Rhythm> rhythms,
                                  std::span<const Capacity> warehouses, std::span<JobResult> results);

}  // namespace dtplan::schedule

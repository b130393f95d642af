#pragma once

#include <cstddef>
#include <vector>

#include "base/flat_containers.h"
#include "schedule/rhythm.h"

namespace dtplan::schedule {

// Anything that runs on a warehouse again and again: a refresh, a rebuild, a task. Times are in seconds.
struct Job {
  std::size_t warehouse = 0;
  Rhythm rhythm;
  double dispatch = 0;              // from being ready to starting
  double compile = 0;               // from starting to asking for the warehouse
  double execution = 0;             // on the warehouse
  ShortList<std::size_t, 3> after;  // earlier jobs; a run waits for their runs of the same or an earlier tick
};

inline constexpr double default_auto_suspend = 600;

// How a warehouse admits work and when it stops. Times are in seconds.
struct Capacity {
  int concurrency = 8;  // on each cluster
  int min_clusters = 1;
  int max_clusters = 1;
  double scale_out_wait = 0;  // a wait in the queue this long starts another cluster
  double scale_in = 0;        // how long such a cluster stays up when idle
  double linger = 0;          // how long the warehouse stays up when idle; `never` if it never suspends
  bool always_on = false;     // awake for other work, so only busy time counts
};

struct Stretch {
  double start = 0;
  double end = 0;
};

// Fractions are of total elapsed time. Billed fractions count every cluster, so they may exceed 1.
struct JobResult {
  double runs_per_second = 0;
  double peak_lag = 0;  // the longest time from one data timestamp to the end of the next run
  double queued = 0;    // the longest wait for a slot
  double billed = 0;    // its share of the warehouse: each second is split among the jobs that keep it awake
  double alone = 0;     // the billed time in which no other job keeps it awake
  double covered = 0;   // the time for which its own runs would keep the warehouse awake
};

struct WarehouseResult {
  double awake = 0;
  double busy = 0;
  double billed = 0;
  int peak_clusters = 0;
  double cycle = 0;  // the seconds after which the stretches repeat
  std::vector<Stretch> awake_stretches;
  std::vector<Stretch> busy_stretches;
};

struct Simulation {
  std::vector<JobResult> jobs;
  std::vector<WarehouseResult> warehouses;
};

}  // namespace dtplan::schedule

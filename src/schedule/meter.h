#pragma once

#include <span>
#include <vector>

#include "schedule/jobs.h"

namespace dtplan::schedule {

// What one uninterrupted stretch of running time is billed as: whole seconds, and at least a minute.
double billed_seconds(double running);

// A period in which one user (a job, or a group of jobs) works on a cluster.
struct Use {
  double start = 0;
  double end = 0;
  double busy = 0;    // less than end - start when it stands for several runs with gaps between them
  double weight = 1;  // how many jobs it stands for at once, on average
  std::size_t user = 0;
};

// Fractions of the cycle, as in JobResult.
struct UserShare {
  double billed = 0;
  double alone = 0;
  double covered = 0;
};

struct Reading {
  double awake = 0;
  double busy = 0;
  double billed = 0;  // at most 1
  std::vector<UserShare> users;
  std::vector<Stretch> awake_stretches;
  std::vector<Stretch> busy_stretches;
};

// The uptime of one cluster whose uses repeat every `cycle` seconds and which stays up for `linger` after each.
Reading read_meter(std::vector<Use> uses, std::size_t users, double cycle, double linger);

}  // namespace dtplan::schedule

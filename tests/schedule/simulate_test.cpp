#include "schedule/simulate.h"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

#include "schedule/meter.h"
#include "schedule/naive.h"

namespace dtplan::schedule {
namespace {

struct Workload {
  std::vector<Job> jobs;
  std::vector<Capacity> warehouses;
};

Job job_every(double interval, double execution, double loads_every = 0) {
  Job job{.rhythm = {.interval = interval}, .execution = execution};
  job.rhythm.loads.add(loads_every);
  return job;
}

// Whole seconds throughout, and a cycle that divides 57,600 seconds.
Workload random_workload(unsigned seed, int most_clusters) {
  std::mt19937 random(seed);
  const auto any_of = [&](std::initializer_list<double> values) { return values.begin()[random() % values.size()]; };
  Workload workload;
  for (int i = 0; i < 2; ++i) {
    const double linger = any_of({20, 60, 75, 135, 300});
    workload.warehouses.push_back(
        {.concurrency = static_cast<int>(any_of({1, 2, 8})),
         .max_clusters = 1 + static_cast<int>(random() % static_cast<unsigned>(most_clusters)),
         .scale_in = std::min(linger, 60.0),
         .linger = linger});
  }
  for (std::size_t i = 0, count = 2 + random() % 7; i < count; ++i) {
    // Drawn one by one, since compilers evaluate a call's arguments in different orders.
    const double period = any_of({96, 192, 384, 768, 768});
    const double work = any_of({1, 3, 10, 25, 40});
    Job job = job_every(period, work, any_of({0, 600, 900, 1800, 3600}));
    job.warehouse = random() % 2;
    job.dispatch = 1;
    job.compile = any_of({1, 2});
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (random() % 3 != 0) continue;
      job.after.push_back(earlier);
      job.rhythm.interval = std::max(job.rhythm.interval, workload.jobs[earlier].rhythm.interval);
      job.rhythm.loads.add(workload.jobs[earlier].rhythm.loads);
    }
    workload.jobs.push_back(job);
  }
  return workload;
}

bool within(double fraction, double value, double reference) {
  return std::abs(value - reference) <= fraction * reference + 1e-12;
}

TEST_CASE("a period is the largest 48 * 2^n below the lag") {
  const std::vector<std::pair<double, double>> lags = {{60, 48},   {96, 48},     {120, 96},      {600, 384},
                                                       {900, 768}, {3600, 3072}, {21600, 12288}, {86400, 49152}};
  for (const auto& [lag, period] : lags) CHECK(period_below(lag) == period);
}

TEST_CASE("the simulator agrees with a second-by-second one within 1%") {
  int queued = 0;
  int scaled_out = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    const Workload workload = random_workload(seed, 3);
    const Simulation simulation = simulate(workload.jobs, workload.warehouses);
    const NaiveSimulator naive(workload.jobs, workload.warehouses, 57'600);
    for (std::size_t i = 0; i < workload.warehouses.size(); ++i) {
      CAPTURE(i, simulation.warehouses[i].billed, naive.billed(i));
      CHECK(within(0.01, simulation.warehouses[i].billed, naive.billed(i)));
      scaled_out += simulation.warehouses[i].peak_clusters > 1 ? 1 : 0;
    }
    for (std::size_t i = 0; i < workload.jobs.size(); ++i) {
      CAPTURE(i, simulation.jobs[i].runs_per_second, naive.runs_per_second(i));
      CHECK(within(0.01, simulation.jobs[i].runs_per_second, naive.runs_per_second(i)));
      queued += simulation.jobs[i].queued > 0 ? 1 : 0;
    }
  }
  CHECK(queued > 20);
  CHECK(scaled_out > 10);
}

TEST_CASE("repeating sampled ticks comes close to playing the whole cycle") {
  double total_error = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    const Workload workload = random_workload(seed, 1);
    const auto billed = [&](double most_runs) {
      const Simulation simulation = simulate(workload.jobs, workload.warehouses, most_runs);
      return simulation.warehouses[0].billed + simulation.warehouses[1].billed;
    };
    CAPTURE(billed(0), billed(1e6));
    CHECK(within(0.2, billed(0), billed(1e6)));
    total_error += std::abs(billed(0) / billed(1e6) - 1);
  }
  CHECK(total_error / 100 < 0.02);
}

TEST_CASE("shares add up, and no cluster is billed for more than all the time") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Workload workload = random_workload(seed, 1 + static_cast<int>(seed % 3));
    workload.jobs.push_back(job_every(seed % 4 == 0 ? 3072 : 48, 0.5 + seed % 60));
    workload.jobs.push_back(job_every(48, 100, 365 * 86400.0));
    workload.warehouses[0].linger = seed % 5 == 0 ? never : seed % 7;
    workload.warehouses[0].scale_in = 0;
    workload.warehouses[1].always_on = seed % 3 == 0;
    const Simulation simulation = simulate(workload.jobs, workload.warehouses, seed % 2 == 0 ? 0 : 1e6);
    std::vector<double> shares(2);
    for (std::size_t i = 0; i < workload.jobs.size(); ++i) {
      shares[workload.jobs[i].warehouse] += simulation.jobs[i].billed;
      CHECK(simulation.jobs[i].alone <= simulation.jobs[i].billed + 1e-9);
    }
    for (std::size_t i = 0; i < shares.size(); ++i) {
      CHECK(within(1e-9, shares[i], simulation.warehouses[i].billed));
      CHECK(simulation.warehouses[i].billed <= workload.warehouses[i].max_clusters + 1e-9);
      CHECK(simulation.warehouses[i].busy <= simulation.warehouses[i].awake);
    }
  }
}

TEST_CASE("work past the concurrency limit queues, or starts a cluster") {
  const std::vector<Job> jobs(3, job_every(3072, 100));
  const Simulation single = simulate(jobs, std::vector<Capacity>{{.concurrency = 2, .linger = 60}});
  CHECK(single.jobs[2].queued == 100);
  CHECK(single.jobs[2].peak_lag == 3072 + 200);
  CHECK(within(1e-9, single.warehouses[0].billed * 3072, 260));

  Capacity multi{.concurrency = 2, .max_clusters = 2, .scale_in = 30, .linger = 60};
  CHECK(within(1e-9, simulate(jobs, std::vector{multi}).warehouses[0].billed * 3072, 160 + 130));
  multi.scale_out_wait = 360;
  CHECK(simulate(jobs, std::vector{multi}).warehouses[0].peak_clusters == 1);
}

TEST_CASE("removing a job saves only the time in which it alone keeps the warehouse awake") {
  const std::vector<Job> jobs = {job_every(384, 20), job_every(384, 30)};
  const Simulation simulation = simulate(jobs, std::vector<Capacity>{{.linger = 60}});
  CHECK(simulation.jobs[0].alone == 0);
  CHECK(within(1e-9, simulation.jobs[1].alone * 384, 10));
  CHECK(within(1e-9, simulation.jobs[0].billed * 384, 40));
}

TEST_CASE("a cadence that fits no short cycle keeps its own rate") {
  const std::vector<Job> jobs = {job_every(48, 1), job_every(49152, 10, 86400), job_every(3072, 10, 7001.5)};
  const Simulation simulation = simulate(jobs, std::vector<Capacity>{{.linger = 60}});
  CHECK(within(1e-9, simulation.jobs[1].runs_per_second, 1 / 86400.0));
  CHECK(within(1e-9, simulation.jobs[2].runs_per_second, 1 / 7001.5));
}

}  // namespace
}  // namespace dtplan::schedule

#include "schedule/engine.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace dtplan::schedule {
namespace {

constexpr double same_moment = 1e-4;

template <typename T, typename Items = std::vector<T>>
using MinQueue = std::priority_queue<T, Items, std::greater<>>;

class Cluster {
 public:
  explicit Cluster(int slots) : slots_(static_cast<std::size_t>(slots)) {}

  double free_at() const { return ends_.size() < slots_ ? 0 : ends_.top(); }
  double last_end() const { return last_end_; }

  void occupy_until(double end) {
    if (ends_.size() == slots_) ends_.pop();
    ends_.push(end);
    last_end_ = std::max(last_end_, end);
  }

 private:
  std::size_t slots_;
  MinQueue<double> ends_;
  double last_end_ = -never;
};

// First come, first served, on the first cluster that has room.
class Warehouse {
 public:
  explicit Warehouse(const Capacity& capacity) : capacity_(capacity) {
    clusters_.emplace_back(capacity.concurrency * capacity.min_clusters);
  }

  void admit(Run& run, double arrival, double execution) {
    const std::size_t chosen = choose(arrival);
    if (chosen == clusters_.size()) clusters_.emplace_back(capacity_.concurrency);
    run.cluster = static_cast<int>(chosen);
    run.start = std::max(arrival, clusters_[chosen].free_at());
    run.queued = run.start - arrival;
    run.end = run.start + execution;
    clusters_[chosen].occupy_until(run.end);
  }

 private:
  std::size_t choose(double arrival) const {
    std::size_t soonest = 0;
    std::size_t first_stopped = clusters_.size();
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
      if (i > 0 && clusters_[i].last_end() + capacity_.scale_in < arrival) {
        first_stopped = std::min(first_stopped, i);
        continue;
      }
      if (clusters_[i].free_at() <= arrival) return i;
      if (clusters_[i].free_at() < clusters_[soonest].free_at()) soonest = i;
    }
    const bool may_start = static_cast<int>(first_stopped) <= capacity_.max_clusters - capacity_.min_clusters;
    return may_start && clusters_[soonest].free_at() - arrival >= capacity_.scale_out_wait ? first_stopped : soonest;
  }

  Capacity capacity_;
  std::vector<Cluster> clusters_;
};

// A run's end time is known once it is admitted, so the only event to simulate is a request for the warehouse.
class Engine {
 public:
  Engine(std::span<const Job> jobs, std::span<const Rhythm> rhythms, std::span<const Capacity> warehouses,
         double horizon)
      : jobs_(jobs),
        rhythms_(rhythms),
        horizon_(horizon - same_moment),
        warehouses_(warehouses.begin(), warehouses.end()),
        states_(jobs.size()) {}

  void run(const std::function<void(const Run&)>& take) {
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      if (rhythms_[job].loads.cadences().empty()) continue;
      states_[job].tick = states_[job].ready = rhythms_[job].first_tick();
      states_[job].previous_timestamp = states_[job].tick - rhythms_[job].interval;
      ask_when_ready(job);
    }
    while (!arrivals_.empty()) take(next_run());
  }

 private:
  struct Arrival {
    double time;
    std::size_t job;
    bool operator>(const Arrival& other) const { return time != other.time ? time > other.time : job > other.job; }
  };

  struct State {
    double tick = never;  // the tick of the job's next run
    double previous_timestamp = 0;
    double ready = 0;
    std::size_t cleared = 0;  // how many of Job::after that run has finished waiting for
    double last_tick = -never;
    double last_end = 0;
    MinQueue<Arrival, ShortList<Arrival, 3>> waiting;  // the jobs that wait for this one, earliest tick first
  };

  Run next_run() {
    const Arrival arrival = arrivals_.top();
    arrivals_.pop();
    const Run run = admit(arrival);
    release_waiting(arrival.job);
    if (states_[arrival.job].tick != never) ask_when_ready(arrival.job);
    return run;
  }

  void ask_when_ready(std::size_t index) {
    const Job& job = jobs_[index];
    State& state = states_[index];
    for (; state.cleared < job.after.size(); ++state.cleared) {
      State& earlier = states_[job.after[state.cleared]];
      if (earlier.tick <= state.tick + same_moment) return earlier.waiting.push({state.tick, index});
      if (earlier.last_tick <= state.tick + same_moment) state.ready = std::max(state.ready, earlier.last_end);
    }
    arrivals_.push({std::max(state.ready + job.dispatch + job.compile, now_), index});
  }

  Run admit(const Arrival& arrival) {
    const Job& job = jobs_[arrival.job];
    const Rhythm& rhythm = rhythms_[arrival.job];
    State& state = states_[arrival.job];
    now_ = arrival.time;
    Run run{.job = arrival.job, .tick = state.tick, .previous_timestamp = state.previous_timestamp};
    warehouses_[job.warehouse].admit(run, arrival.time, job.execution);

    const double busy = job.compile + run.queued + job.execution;
    const double next = rhythm.next_tick(run.tick, busy);
    const bool idle_tick_between = next - rhythm.interval >= run.tick + busy;
    state.previous_timestamp = idle_tick_between ? next - rhythm.interval : run.tick;
    state.last_tick = run.tick;
    state.last_end = run.end;
    state.tick = next < horizon_ ? next : never;
    state.ready = std::max(next, run.end - job.dispatch);
    state.cleared = 0;
    return run;
  }

  void release_waiting(std::size_t index) {
    State& state = states_[index];
    while (!state.waiting.empty() && state.waiting.top().time + same_moment < state.tick) {
      const std::size_t job = state.waiting.top().job;
      state.waiting.pop();
      ask_when_ready(job);
    }
  }

  std::span<const Job> jobs_;
  std::span<const Rhythm> rhythms_;
  double horizon_;
  double now_ = 0;
  std::vector<Warehouse> warehouses_;
  std::vector<State> states_;
  MinQueue<Arrival> arrivals_;
};

}  // namespace

void run_jobs(std::span<const Job> jobs, std::span<const Rhythm> rhythms, std::span<const Capacity> warehouses,
              double horizon, const std::function<void(const Run&)>& take) {
  Engine(jobs, rhythms, warehouses, horizon).run(take);
}

}  // namespace dtplan::schedule

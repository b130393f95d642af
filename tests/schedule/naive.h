#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "schedule/jobs.h"

namespace dtplan::schedule {

// The model of docs/cost-model.md for whole-second inputs, one second at a time, with none of the simulator's code.
class NaiveSimulator {
 public:
  NaiveSimulator(std::vector<Job> jobs, std::vector<Capacity> capacities, long seconds)
      : jobs_(std::move(jobs)), capacities_(std::move(capacities)), states_(jobs_.size()), sites_(capacities_.size()) {
    for (std::size_t i = 0; i < sites_.size(); ++i) {
      sites_[i].clusters.resize(static_cast<std::size_t>(capacities_[i].max_clusters));
    }
    for (now_ = 0; now_ < static_cast<double>(seconds); ++now_) {
      for (std::size_t job = 0; job < jobs_.size(); ++job) finish(job);
      for (std::size_t job = 0; job < jobs_.size(); ++job) advance(job);
      for (std::size_t site = 0; site < sites_.size(); ++site) serve(site);
    }
  }

  double billed(std::size_t warehouse) const { return sites_[warehouse].billed / now_; }
  double runs_per_second(std::size_t job) const { return states_[job].runs / now_; }

 private:
  enum class Phase { waiting, starting, queued, running };

  struct State {
    Phase phase = Phase::waiting;
    double tick = 0;
    double ended = 0;
    double arrival = 0;
    double end = 0;
    std::size_t cluster = 0;
    double runs = 0;
    std::vector<std::pair<double, double>> history;  // the tick and the end of each run
  };

  struct Cluster {
    int running = 0;
    double idle_since = -never;
    double up_for = 0;
  };

  struct Site {
    std::deque<std::size_t> queue;
    std::vector<Cluster> clusters;
    double idle_since = -never;
    double billed = 0;
  };

  static bool loaded_between(const Job& job, double after, double until) {
    return std::ranges::any_of(job.rhythm.loads.cadences(), [&](double every) {
      return every == 0 || static_cast<long>(until / every) > static_cast<long>(after / every);
    });
  }

  void finish(std::size_t index) {
    State& state = states_[index];
    const Job& job = jobs_[index];
    if (state.phase != Phase::running || state.end > now_) return;
    --sites_[job.warehouse].clusters[state.cluster].running;
    const double took = now_ - state.arrival + job.compile;
    double next = state.tick + job.rhythm.interval;
    while (next < state.tick + took || !loaded_between(job, state.tick, next)) next += job.rhythm.interval;
    state.history.emplace_back(state.tick, now_);
    state.phase = Phase::waiting;
    state.tick = next;
    state.ended = now_;
    ++state.runs;
  }

  void advance(std::size_t index) {
    State& state = states_[index];
    const Job& job = jobs_[index];
    const auto is_behind = [&](std::size_t earlier) { return states_[earlier].tick <= state.tick; };
    if (state.phase == Phase::waiting && state.tick <= now_ && std::ranges::none_of(job.after, is_behind)) {
      double ready = state.tick;
      for (const std::size_t earlier : job.after) {
        const auto& history = states_[earlier].history;
        const auto past = std::ranges::upper_bound(history, std::pair(state.tick, never));
        ready = std::max(ready, std::prev(past)->second);
      }
      state.phase = Phase::starting;
      state.arrival = std::max(ready + job.dispatch, state.ended) + job.compile;
    }
    if (state.phase == Phase::starting && state.arrival <= now_) {
      state.phase = Phase::queued;
      sites_[job.warehouse].queue.push_back(index);
    }
  }

  bool is_up(const Cluster& cluster, const Capacity& capacity) const {
    return cluster.running > 0 || now_ <= cluster.idle_since + capacity.scale_in;
  }

  // The first cluster that is up and has room, or else one that is started for the purpose.
  std::size_t cluster_with_room(const Site& site, const Capacity& capacity) const {
    for (const bool must_be_up : {true, false}) {
      for (std::size_t i = 0; i < site.clusters.size(); ++i) {
        const bool up = i == 0 || is_up(site.clusters[i], capacity);
        if (up == must_be_up && site.clusters[i].running < capacity.concurrency) return i;
      }
    }
    return site.clusters.size();
  }

  void serve(std::size_t index) {
    Site& site = sites_[index];
    const Capacity& capacity = capacities_[index];
    for (; !site.queue.empty() && cluster_with_room(site, capacity) < site.clusters.size(); site.queue.pop_front()) {
      State& state = states_[site.queue.front()];
      state.cluster = cluster_with_room(site, capacity);
      state.phase = Phase::running;
      state.end = now_ + jobs_[site.queue.front()].execution;
      ++site.clusters[state.cluster].running;
    }
    for (Cluster& cluster : site.clusters) {
      if (cluster.running > 0) site.idle_since = cluster.idle_since = now_ + 1;
    }
    for (Cluster& cluster : site.clusters) {
      const bool is_first = &cluster == &site.clusters.front();
      if (now_ < (is_first ? site.idle_since + capacity.linger : cluster.idle_since + capacity.scale_in)) {
        site.billed += cluster.up_for == 0 ? 60 : cluster.up_for >= 60 ? 1 : 0;
        ++cluster.up_for;
      } else {
        cluster.up_for = 0;
      }
    }
  }

  std::vector<Job> jobs_;
  std::vector<Capacity> capacities_;
  std::vector<State> states_;
  std::vector<Site> sites_;
  double now_ = 0;
};

}  // namespace dtplan::schedule

#include "cost/timing.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "cost/rates.h"

namespace dtplan::cost {
namespace {

using model::Mode;
using model::Table;
using model::Verdict;
using schedule::never;
using schedule::Trigger;

enum class Method { incremental, adaptive, full };

Method method_of(const Table& table, End end) {
  const auto mode = table.outcome.verdict == Verdict::unknown ? table.declared_mode : table.outcome.refresh_mode;
  if (mode == Mode::incremental || mode == Mode::custom_incremental) return Method::incremental;
  const bool either = table.outcome.verdict == Verdict::unknown && mode != Mode::full;
  return mode == Mode::adaptive || (either && end == End::low) ? Method::adaptive : Method::full;
}

class Timer {
 public:
  Timer(const Problem& problem, const TimingOptions& options)
      : problem_(problem),
        tables_(problem.pipeline.tables),
        inputs_(problem.inputs),
        options_(options),
        rates_(inputs_.model, options.end),
        timings_(tables_.size()),
        shortest_interval_(inputs_.warehouses.size()) {
    const End end = options.end;
    for (const settings::Source& source : inputs_.sources) sources_.push_back(source_feed(source, end, inputs_.growth));
    for (const Warehouse& warehouse : inputs_.warehouses)
      speeds_.emplace_back(warehouse.speed(), warehouse.regrouping_speed());
  }

  std::vector<Timing> run() {
    constexpr int most_rounds = 4;
    choose_periods();
    time_all();
    if (options_.halving && halve_periods()) time_all();
    for (int round = 0; round < most_rounds && relieve_warehouses(); ++round) time_all();
    return std::move(timings_);
  }

 private:
  void choose_periods() {
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      const schedule::Demand& demand = problem_.demands[i];
      timings_[i].runs = tables_[i].outcome.verdict != Verdict::rejected &&
                         (demand.trigger == Trigger::scheduler || demand.trigger == Trigger::orchestrator);
      if (timings_[i].runs && demand.lag) timings_[i].period = schedule::period_below(*demand.lag);
    }
  }

  // A period is halved only if that meets the target lag. The upstream tables' periods are then halved too.
  bool halve_periods() {
    std::vector<double> slowest(tables_.size(), schedule::shortest_period);  // the longest refresh that it waits for
    bool any = false;
    const schedule::Graph& graph = problem_.graph;
    for (const std::size_t index : graph.order) {
      Timing& timing = timings_[index];
      if (!timing.period) continue;
      slowest[index] = std::max(slowest[index], timing.duration());
      for (const std::size_t consumer : graph.consumers[index]) {
        slowest[consumer] = std::max(slowest[consumer], slowest[index]);
      }
      const double period = schedule::period_below(*problem_.demands[index].lag - timing.wait - timing.duration());
      const bool meets = period + timing.wait + timing.duration() < *problem_.demands[index].lag;
      if (period < *timing.period && period >= slowest[index] && meets) {
        timing.period = period;
        any = timing.halved = true;
      }
    }
    for (const std::size_t index : graph.order | std::views::reverse) {
      auto& period = timings_[index].period;
      for (const std::size_t consumer : graph.consumers[index]) {
        if (period) period = std::min(*period, timings_[consumer].period.value_or(never));
      }
    }
    return any;
  }

  // If a warehouse has more work than slots, its most frequently refreshed tables skip ticks.
  bool relieve_warehouses() {
    struct Refresh {
      double execution;
      double spacing;
    };
    std::vector<std::vector<Refresh>> scheduled(inputs_.warehouses.size());
    for (std::size_t i = 0; i < tables_.size(); ++i) {
      const Timing& timing = timings_[i];
      if (timing.period)
        scheduled[inputs_.warehouse_of(tables_[i])].push_back({timing.execution, timing.rhythm.spacing()});
    }
    bool any = false;
    for (std::size_t i = 0; i < scheduled.size(); ++i) {
      const schedule::Capacity capacity = inputs_.warehouses[i].capacity(options_.end, inputs_.model);
      const auto slots_needed = [&] {
        double slots = 0;
        for (const auto [execution, spacing] : scheduled[i])
          slots += execution / std::max(spacing, shortest_interval_[i]);
        return slots;
      };
      while (slots_needed() > static_cast<double>(capacity.concurrency) * capacity.max_clusters) {
        shortest_interval_[i] = 2 * std::max(shortest_interval_[i], schedule::shortest_period);
        any = true;
      }
    }
    return any;
  }

  void time_all() {
    for (const std::size_t index : problem_.graph.order) {
      gather_feeds(index);
      choose_interval(index);
      Timing& timing = timings_[index];
      // A refresh that outlasts its interval skips ticks. The longer interval collects more changes and slows the
      // refresh again, so repeat until it fits.
      for (time_refresh(index); timing.runs && timing.duration() > timing.rhythm.interval; time_refresh(index)) {
        const double interval = timing.rhythm.interval;
        timing.rhythm.interval = timing.period ? schedule::period_at_least(timing.duration())
                                               : std::max(std::ceil(timing.duration() / interval), 2.0) * interval;
        timing.overload = Overload::own_refresh;
      }
      wait_for_upstream(index);
    }
  }

  // A table that refreshes separately from its reader passes on changes at most once per its own interval.
  Feed feed_of(const model::Input& input) const {
    if (input.kind == model::Input::Kind::source) return sources_[input.index];
    const Timing& upstream = timings_[input.index];
    const Trigger trigger = problem_.demands[input.index].trigger;
    Feed feed = upstream.feed;
    if (upstream.runs) {
      if (!input.boundary && upstream.period) return feed;
      feed.loads = {};
      for (const double every : upstream.feed.loads.cadences())
        feed.loads.add(std::max(every, upstream.rhythm.interval));
    } else if (trigger == Trigger::nothing || trigger == Trigger::suspended) {
      feed.loads = {};
    }
    return feed;
  }

  void gather_feeds(std::size_t index) {
    const Table& table = tables_[index];
    Timing& timing = timings_[index];
    feeds_.clear();
    bool input_replaced = false;
    for (const model::Input& input : table.inputs) {
      feeds_.push_back(feed_of(input));
      input_replaced |= input.kind == model::Input::Kind::source
                            ? problem_.pipeline.sources[input.index].replaced_on_every_run
                            : tables_[input.index].replaced_on_every_run || timings_[input.index].rebuilt_by_runs;
    }
    if (feeds_.empty() && table.operators.empty()) feeds_.push_back(source_feed({}, options_.end, inputs_.growth));
    timing.rhythm.loads = {};
    for (const Feed& feed : feeds_) timing.rhythm.loads.add(feed.loads);
    if (inputs_.runs_every && input_replaced) timing.rhythm.loads.add(*inputs_.runs_every);
    const bool reinitializes = input_replaced && !table.custom && method_of(table, options_.end) != Method::full;
    timing.rebuilt_by_runs = inputs_.runs_every && (table.replaced_on_every_run || reinitializes);
  }

  void choose_interval(std::size_t index) {
    Timing& timing = timings_[index];
    double& interval = timing.rhythm.interval;
    interval = std::min(timing.period.value_or(never), problem_.demands[index].cadence.value_or(never));
    if (!timing.runs) interval = schedule::shortest_period;
    timing.overload = Overload::none;
    if (!timing.period) return;
    const auto hold_back = [&](double until, Overload cause) {
      if (until <= interval) return;
      interval = until;
      timing.overload = cause;
    };
    hold_back(shortest_interval_[inputs_.warehouse_of(tables_[index])], Overload::warehouse);
    for (const std::size_t upstream : problem_.graph.upstream[index]) {
      const Timing& above = timings_[upstream];
      if (above.period && above.overload != Overload::none) hold_back(above.rhythm.interval, Overload::upstream);
    }
  }

  double seconds_for(const Work& work, std::size_t warehouse) const {
    const auto [speed, regrouping_speed] = speeds_[warehouse];
    return rates_.startup + work.regrouped / rates_.matched / regrouping_speed +
           (work.read / rates_.read + work.written / rates_.written + work.joined / rates_.matched) / speed;
  }

  Flow flow_of(std::size_t index, double spacing) const {
    return estimate_flow(tables_[index].operators, feeds_, spacing, inputs_.tables[index], inputs_.growth);
  }

  Work work_of(const Table& table, const Flow& flow) const {
    const Method method = method_of(table, options_.end);
    const std::size_t warehouse = inputs_.warehouse_of(table);
    const bool rebuilds = method == Method::adaptive && flow.full.ai_calls == 0 &&
                          seconds_for(flow.full, warehouse) < seconds_for(flow.incremental, warehouse);
    return method == Method::full || rebuilds ? flow.full : flow.incremental;
  }

  double measured_seconds(std::size_t index) const {
    const settings::Table& known = inputs_.tables[index];
    if (!options_.expected.empty()) {
      const double error = 1 + known.refresh_seconds_error.value_or(0);
      return options_.expected[index].execution * pick(options_.end, 1 / error, 1.0, error);
    }
    if (!known.anchor || known.anchor->modelled_seconds <= 0) return *known.refresh_seconds;
    const Work work = work_of(tables_[index], flow_of(index, known.anchor->spacing_seconds));
    return *known.refresh_seconds *
           (seconds_for(work, inputs_.warehouse_of(tables_[index])) / known.anchor->modelled_seconds);
  }

  // Turns the measured share of ticks with data into a cadence: a share of 0.25 is one load every four ticks.
  schedule::Loads measured_loads(std::size_t index) const {
    const settings::Table& known = inputs_.tables[index];
    const double error = known.share_with_data_error.value_or(0) * pick(options_.end, -1.0, 0.0, 1.0);
    const double share = *known.share_with_data + error;
    const double interval = known.anchor ? known.anchor->interval_seconds : timings_[index].rhythm.interval;
    schedule::Loads loads;
    if (share > 0) loads.add(share >= 1 ? 0 : interval / share);
    return loads;
  }

  void time_refresh(std::size_t index) {
    const Table& table = tables_[index];
    Timing& timing = timings_[index];
    if (inputs_.tables[index].share_with_data) timing.rhythm.loads = measured_loads(index);
    const Flow flow = flow_of(index, timing.spacing());
    timing.rewrites = method_of(table, options_.end) == Method::full;
    timing.work = work_of(table, flow);
    timing.ai_calls_of_build = flow.full.ai_calls;
    timing.feed = flow.output;
    timing.feed.loads = timing.rhythm.loads;
    if (timing.rewrites && table.key == model::Key::none) {
      timing.feed.changes_per_second = timing.feed.rows / timing.spacing();
      timing.feed.append_only = false;
    }

    const bool measured = inputs_.tables[index].refresh_seconds.has_value();
    timing.dispatch = inputs_.model.dispatch_seconds.value_or(1.2);
    timing.compile = compile_seconds(inputs_.model, options_.end, timing.rewrites);
    timing.modelled_execution = seconds_for(timing.work, inputs_.warehouse_of(table));
    timing.execution = measured ? measured_seconds(index) : timing.modelled_execution;
    timing.build = timing.rewrites ? timing.execution : seconds_for(flow.full, inputs_.build_warehouse_of(table));
    if (timing.rhythm.spacing() == never) {
      timing.work = {};
      timing.compile = no_data_seconds(options_.end);
      timing.execution = 0;
    }
  }

  void wait_for_upstream(std::size_t index) {
    Timing& timing = timings_[index];
    timing.wait = 0;
    timing.bottleneck = index;
    timing.depth = 1;
    for (const std::size_t upstream : problem_.graph.upstream[index]) {
      const Timing& above = timings_[upstream];
      if (!waits_for(timing, above) || above.wait + above.duration() <= timing.wait) continue;
      timing.wait = above.wait + above.duration();
      timing.bottleneck = timings_[above.bottleneck].duration() > timing.duration() ? above.bottleneck : index;
      timing.depth = above.depth + 1;
    }
    timing.wait += timing.dispatch;
  }

  const Problem& problem_;
  const std::vector<Table>& tables_;
  const Inputs& inputs_;
  TimingOptions options_;
  Rates rates_;
  std::vector<Feed> sources_;
  std::vector<std::pair<double, double>> speeds_;  // by warehouse: speed() and regrouping_speed()
  std::vector<Timing> timings_;
  std::vector<double> shortest_interval_;  // by warehouse
  std::vector<Feed> feeds_;                // of the table being timed
};

}  // namespace

double Timing::spacing() const { return rhythm.spacing() == never ? rhythm.interval : rhythm.spacing(); }

bool waits_for(const Timing& table, const Timing& upstream) {
  return upstream.runs && (upstream.period || !table.period);
}

std::vector<Timing> time_tables(const Problem& problem, const TimingOptions& options) {
  return Timer(problem, options).run();
}

}  // namespace dtplan::cost

#include "cost/flow.h"

#include <algorithm>
#include <cmath>

#include "cost/rates.h"

namespace dtplan::cost {
namespace {

using Kind = model::Operator::Kind;

// The guesses behind docs/cost-model.md, "Rows".
constexpr double default_rows = 10e6;
constexpr double default_row_bytes = 100;
constexpr double default_daily_change = 0.01;
constexpr double filter_keeps = 0.5;
constexpr double distinct_keeps = 0.5;
constexpr double group_keeps = 0.1;
constexpr double flatten_yields = 5;
constexpr double rows_per_key = 100;
constexpr double most_growth = 100;  // guesses compound, so a result is capped at 100 times its largest source
constexpr double constant_rows = 100;

// An operator's result at one refresh.
struct Relation {
  double rows = 0;
  double changed = 0;
  double chance = 0;  // the probability that any row has changed since the last refresh
  bool append_only = true;

  double changed_fraction() const { return rows > 0 ? changed / rows : 0; }
  double touched() const { return std::min(rows, changed * (append_only ? 1 : update_amplification)); }
  double in_touched_keys() const { return std::min(rows, changed * rows_per_key); }
  Relation scaled(double factor) const { return {rows * factor, changed * factor, chance, append_only}; }
  Relation reduced_to(double kept) const { return {kept, std::min(kept, changed), chance, changed == 0}; }
};

using Relations = ShortList<Relation, 16>;

// A task with a WHEN condition loads only while its streams have data, so it may load less often than it is due.
double slowest_cadence(const settings::Source& source) {
  if (!source.loads_every_seconds) return source.loads_at_least_every_seconds.value_or(day);
  if (source.loads_from != settings::Origin::tasks) return *source.loads_every_seconds;
  return std::max(*source.loads_every_seconds, source.loads_at_least_every_seconds.value_or(0));
}

class Estimator {
 public:
  Estimator(std::span<const Feed> inputs, double spacing) : inputs_(inputs), spacing_(spacing) {
    for (const Feed& feed : inputs)
      flow_.output.largest_source = std::max(flow_.output.largest_source, feed.largest_source);
  }

  Relation run(const model::Operators& operators) {
    Relations results;
    results.reserve(operators.size());
    for (const model::Operator& step : operators) {
      results.push_back(bounded(apply(step, results, &step == &operators.back())));
      flow_.full.ai_calls += step.ai_calls * results.back().rows;
      flow_.incremental.ai_calls += step.ai_calls * results.back().changed;
    }
    if (!results.empty()) return results.back();
    Relation all;  // if the query was not understood, assume that it copies its inputs
    for (const Feed& feed : inputs_) all = appended(all, scan(feed));
    return bounded(all);
  }

  Flow& flow() { return flow_; }

 private:
  static Relation appended(const Relation& a, const Relation& b) {
    return {a.rows + b.rows, a.changed + b.changed, std::max(a.chance, b.chance), a.append_only && b.append_only};
  }

  Relation bounded(const Relation& result) const {
    const double most = most_growth * std::max(flow_.output.largest_source, constant_rows);
    return result.rows > most ? result.scaled(most / result.rows) : result;
  }

  void read(double in_full, double incrementally) {
    flow_.full.read += in_full;
    flow_.incremental.read += incrementally;
  }

  Relation scan(const Feed& feed) {
    const double chance = spacing_ / std::max(spacing_, feed.loads.shortest());
    const double changed = std::min(feed.rows * chance, feed.changes_per_second * spacing_);
    const Relation result{feed.rows, changed, chance, feed.append_only || changed == 0};
    read(result.rows, result.touched());
    return result;
  }

  // Each side's changed rows are joined to all the rows of the other side.
  Relation join(Kind kind, const Relation& left, const Relation& right) {
    const double passes = kind == Kind::outer_join ? 2 : 1;
    const double met = left.chance * right.rows + right.chance * left.rows;
    read(left.rows + right.rows, passes * met);
    flow_.full.joined += left.rows + right.rows;
    flow_.incremental.joined += met;
    const double rows = kind == Kind::cross_join ? left.rows * right.rows : std::max(left.rows, right.rows);
    return {rows, rows * std::min(1.0, left.changed_fraction() + right.changed_fraction()),
            std::max(left.chance, right.chance), left.append_only && right.append_only && kind != Kind::outer_join};
  }

  Relation apply(const model::Operator& step, const Relations& results, bool is_root) {
    Relation in;
    for (const std::uint32_t child : step.children) in = appended(in, results[child]);
    switch (step.kind) {
      case Kind::scan: return step.input < inputs_.size() ? scan(inputs_[step.input]) : in;
      case Kind::constants: return {.rows = 1};
      case Kind::union_all: return in;
      case Kind::filter: return in.scaled(std::pow(filter_keeps, step.times));
      case Kind::flatten: return in.scaled(flatten_yields);
      case Kind::inner_join:
      case Kind::outer_join:
      case Kind::cross_join:
        for (std::size_t i = 0; i < step.children.size(); ++i) {
          in = i == 0 ? results[step.children[i]] : bounded(join(step.kind, in, results[step.children[i]]));
        }
        return in;
      case Kind::group:
      case Kind::distinct:
        // For the query's outermost operator, the old rows of a key come from the stored result and are not read again.
        read(in.rows, is_root ? in.touched() : in.in_touched_keys());
        flow_.incremental.regrouped += in.changed;
        return in.reduced_to(
            std::max(std::min(in.rows, 1.0), in.rows * (step.kind == Kind::group ? group_keeps : distinct_keeps)));
      case Kind::top_per_key:
        read(in.rows, in.append_only ? in.changed : in.in_touched_keys());
        return in.reduced_to(in.rows * distinct_keeps);
      case Kind::window:
        read(in.rows, in.in_touched_keys());
        return {in.rows, std::min(in.rows, in.changed * rows_per_key / update_amplification), in.chance, false};
      case Kind::unpartitioned_window:
        read(in.rows, in.rows * in.chance);
        return {in.rows, in.rows * in.chance, in.chance, false};
      case Kind::scalar_aggregate: read(in.rows, in.rows * in.chance); return in.reduced_to(1);
      case Kind::set_difference:
        read(in.rows, in.rows * in.chance);
        return step.children.empty() ? in : in.reduced_to(results[step.children.front()].rows * filter_keeps);
      case Kind::limit: return in.reduced_to(step.rows < 0 ? in.rows : std::min(in.rows, step.rows));
    }
    return in;
  }

  std::span<const Feed> inputs_;
  double spacing_;
  Flow flow_;
};

}  // namespace

Feed source_feed(const settings::Source& source, End end, double growth) {
  Feed feed;
  const double guessed_rows =
      source.bytes ? *source.bytes / default_row_bytes : default_rows * pick(end, 0.1, 1.0, 10.0);
  const double rows = source.rows.value_or(std::max(guessed_rows, source.rows_changed_per_day.value_or(0)));
  feed.rows = feed.largest_source = rows * growth;
  feed.row_bytes = source.bytes && rows > 0 ? *source.bytes / rows : default_row_bytes;
  feed.loads.add(end == End::low ? slowest_cadence(source) : source.loads_every_seconds.value_or(0));
  if (feed.loads.cadences().empty()) return feed;
  feed.changes_per_second = source.rows_changed_per_day.value_or(rows * default_daily_change) * growth / day;
  feed.append_only = source.append_only.value_or(end == End::low);
  return feed;
}

bool calls_ai(const model::Operators& operators) { return std::ranges::any_of(operators, &model::Operator::ai_calls); }

bool is_controller(const model::Operators& operators) {
  return !operators.empty() && operators.back().kind == Kind::limit && operators.back().rows == 0;
}

Flow estimate_flow(const model::Operators& operators, std::span<const Feed> inputs, double spacing,
                   const settings::Table& known, double growth) {
  if (is_controller(operators)) return {};
  Estimator estimator(inputs, spacing);
  Relation result = estimator.run(operators);
  Flow& flow = estimator.flow();
  Feed& output = flow.output;
  if (!inputs.empty()) output.row_bytes = std::ranges::max(inputs, {}, &Feed::rows).row_bytes;

  if (known.rows || known.bytes) {
    const double rows = known.rows ? *known.rows * growth : *known.bytes * growth / std::max(1.0, output.row_bytes);
    result = {rows, rows * result.changed_fraction(), result.chance, result.append_only};
    if (known.bytes && rows > 0) output.row_bytes = *known.bytes * growth / rows;
    output.largest_source = std::max(output.largest_source, rows);
  }
  output.rows = flow.full.written = result.rows;
  output.changes_per_second = result.changed / spacing;
  output.append_only = result.append_only;
  flow.incremental.written = result.touched();
  return flow;
}

}  // namespace dtplan::cost

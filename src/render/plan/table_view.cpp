#include "render/plan/table_view.h"

#include <cmath>
#include <ranges>

#include "base/duration.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "model/tasks.h"

namespace dtplan::render {

using cost::rounded;
using model::Verdict;
using schedule::Trigger;

TableView::TableView(const analysis::Analysis& whole, std::size_t table_index)
    : analysis(whole),
      index(table_index),
      table(whole.pipeline.tables[index]),
      demand(whole.evaluation.demands[index]),
      timing(whole.evaluation.plan.expected.timings[index]),
      result(whole.evaluation.plan.expected.tables[index]),
      plan(whole.evaluation.plan.tables[index]) {}

std::string_view TableView::state() const {
  if (table.state == model::State::dropped) return "dropped";
  if (table.state == model::State::manual) return "manual";
  return demand.suspended_by ? "suspended" : "active";
}

std::optional<std::string> TableView::warehouse() const {
  if (!table.warehouse) return std::nullopt;
  return analysis.evaluation.inputs.warehouses[*table.warehouse].name;
}

std::optional<std::string> TableView::lag_driver() const {
  if (!demand.lag_driver) return std::nullopt;
  return analysis.pipeline.tables[*demand.lag_driver].name.text();
}

std::optional<double> TableView::refreshes() const {
  return timing.runs || plan.credits ? std::optional(result.refreshes) : std::nullopt;
}

std::optional<int> TableView::line() const {
  const Span span = table.statement && table.statement.file == table.span.file ? table.statement : table.span;
  return span ? std::optional(span.file->position(span.begin).line) : std::nullopt;
}

std::string_view TableView::file() const { return table.span ? table.span.file->path() : std::string_view(); }

Cell TableView::mode() const {
  const model::Outcome& outcome = table.outcome;
  std::string text(outcome.refresh_mode ? to_string(*outcome.refresh_mode) : to_string(outcome.verdict));
  if (outcome.confidence == Confidence::likely) text += " (likely)";
  switch (outcome.verdict) {
    case Verdict::incremental: return {text, Tone::good};
    case Verdict::full: return {text, Tone::warning};
    case Verdict::rejected: return {text, Tone::bad};
    case Verdict::unknown: break;
  }
  return {text};
}

std::string TableView::why() const {
  const auto& reasons = table.outcome.reasons;
  if (table.outcome.verdict == Verdict::full && table.declared_mode == model::Mode::full) {
    return reasons.empty() ? "it is declared FULL" : "it is declared FULL, and " + reasons.front().message;
  }
  if (reasons.empty()) return table.declared_mode ? "" : "its REFRESH_MODE is not known";
  return reasons.front().message + (reasons.size() > 1 ? fmt(" (and {} more)", reasons.size() - 1) : "");
}

std::string TableView::lag() const {
  switch (demand.trigger) {
    case Trigger::scheduler: return format_duration(*demand.lag);
    case Trigger::orchestrator: return "orchestrated";
    case Trigger::nothing: return "never";
    case Trigger::suspended: return "suspended";
    case Trigger::dropped: return "dropped";
    case Trigger::unknown_cadence: return "manual";
    case Trigger::unknown_lag: break;
  }
  return table.lag.kind == model::Lag::Kind::duration ? format_duration(table.lag.seconds) : "unknown";
}

std::string TableView::lag_story() const {
  const auto name = [&](std::size_t other) { return analysis.pipeline.tables[other].name.text(); };
  switch (demand.trigger) {
    case Trigger::scheduler:
      return demand.lag_driver == index ? fmt("{}, its own TARGET_LAG", lag())
                                        : fmt("{}: it is DOWNSTREAM, and `{}` asks for that", lag(), *lag_driver());
    case Trigger::orchestrator:
      return fmt(
          "none: an orchestrator refreshes {} every {}",
          demand.cadence_driver == index ? "it" : fmt("`{}`, and with it this table,", name(*demand.cadence_driver)),
          format_duration(*demand.cadence));
    case Trigger::nothing:
      return "none: it is DOWNSTREAM and no scheduled table asks for its data, so it never refreshes";
    case Trigger::suspended:
      return demand.suspended_by == index ? "none: it is suspended"
                                          : fmt("none: it is suspended along with `{}`", name(*demand.suspended_by));
    case Trigger::dropped: return "none: a script drops it";
    case Trigger::unknown_cadence:
      if (table.state != model::State::manual) return "none: a task refreshes it, and nothing says how often that runs";
      return "none: its scheduler is disabled, and no refreshed_every setting gives its cadence";
    case Trigger::unknown_lag: break;
  }
  if (table.lag.kind == model::Lag::Kind::downstream) {
    return table.may_have_unread_consumer
               ? "not known: it is DOWNSTREAM, and a definition that could not be read may be its consumer"
               : "not known: it is DOWNSTREAM, and the lag of a table that reads it is not known";
  }
  return table.lag.written.empty() ? "not known: it has no TARGET_LAG"
                                   : fmt("not known: `{}` is not a lag that can be scheduled", table.lag.written);
}

WarehouseView::WarehouseView(const analysis::Analysis& whole, std::size_t warehouse_index)
    : analysis(whole),
      warehouse(whole.evaluation.inputs.warehouses[warehouse_index]),
      result(whole.evaluation.plan.expected.warehouses[warehouse_index]),
      plan(whole.evaluation.plan.warehouses[warehouse_index]) {}

std::vector<std::string> WarehouseView::keeping_tasks() const {
  const auto name_of = [&](std::size_t task) { return model::tasks_of(analysis.pipeline).all[task].name.text(); };
  return {std::from_range, plan.kept_awake_by_tasks | std::views::transform(name_of)};
}

std::vector<std::string> WarehouseView::keepers(const ShortNames& names) const {
  std::vector<std::string> all;
  all.reserve(plan.kept_awake_by.size());
  for (const std::size_t table : plan.kept_awake_by)
    all.push_back(names(analysis.pipeline.tables[table].name, analysis.pipeline.tables[table].project));
  for (const std::string& task : keeping_tasks()) all.push_back(names(task));
  return all;
}

std::string WarehouseView::description() const {
  if (is_adaptive()) return "adaptive";
  std::string text = fmt("{} {}", to_string(warehouse.size()),
                         warehouse.generation() ? fmt("Gen{}", *warehouse.generation()) : warehouse.kind());
  if (warehouse.max_clusters > 1) text += fmt(", {}-{} clusters", warehouse.min_clusters, warehouse.max_clusters);
  text += warehouse.always_on             ? ", awake anyway"
          : warehouse.auto_suspend() == 0 ? ", never suspends"
                                          : fmt(", suspends after {:.0f} s", warehouse.auto_suspend());
  return text + (warehouse.assumed ? " (assumed)" : "");
}

std::string range_text(const cost::Range& range) {
  const std::string low = rounded(range.low);
  const std::string high = rounded(range.high);
  return low == high ? "" : low + " to " + high;
}

std::string figure_text(const cost::Range& range, std::string_view unit) {
  const std::string ends = range_text(range);
  return fmt("{} {}{}", rounded(range.expected), unit, ends.empty() ? "" : " (" + ends + ")");
}

std::string money_range_text(const cost::Range& dollars) {
  const std::string low = cost::rounded_money(dollars.low);
  const std::string high = cost::rounded_money(dollars.high);
  return low == high ? "" : low + " to " + high;
}

std::string money_text(const cost::Range& dollars, std::string_view unit) {
  const std::string ends = money_range_text(dollars);
  return fmt("{} {}{}", cost::rounded_money(dollars.expected), unit, ends.empty() ? "" : " (" + ends + ")");
}

std::string percent_text(double fraction) {
  return fraction > 0 && fraction < 0.005 ? "<1%" : fmt("{:.0f}%", std::round(100 * fraction));
}

}  // namespace dtplan::render

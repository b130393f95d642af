#include "render/plan/table_capacity.h"

#include <cmath>

#include "base/duration.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

using cost::rounded;
using cost::rounded_bytes;
using cost::rounded_time;

std::string schedule_text(const TableView& view) {
  const cost::Timing& timing = view.timing;
  std::string text = fmt("every {}", rounded_time(timing.rhythm.interval));
  if (timing.overload != cost::Overload::none && timing.period) {
    text += fmt(", as ticks of its {} period are skipped", rounded_time(*timing.period));
  } else if (timing.period && *timing.period < schedule::period_below(*view.demand.lag)) {
    text += fmt(", halved from {} so that {} target is met", rounded_time(schedule::period_below(*view.demand.lag)),
                timing.halved ? "its" : "a consumer's");
  }
  return text + fmt("; {} of {} ticks a month have data", rounded(view.result.refreshes), rounded(view.result.ticks));
}

std::string refresh_text(const TableView& view) {
  const bool measured = view.analysis.evaluation.inputs.tables[view.index].refresh_seconds.has_value();
  return fmt("{} on the warehouse, {}; it reads about {} rows and writes {}", rounded_time(view.timing.execution),
             measured ? "measured" : "estimated", rounded(std::round(view.timing.work.read)),
             rounded(std::round(view.timing.work.written)));
}

std::string peak_text(const TableView& view) {
  std::string text = rounded_time(view.result.peak_lag);
  if (view.plan.meets_target == true) text += ", within its target";
  if (view.plan.meets_target == false)
    text += ", past its target: " + view.analysis.evaluation.plan.bottlenecks.at(view.index);
  if (!view.plan.staleness) return text + "; a table above it has no known schedule, so its data may be of any age";
  if (*view.plan.staleness > view.result.peak_lag + 1) {
    text += fmt("; some inputs refresh on their own schedule, so its data is up to {} old",
                rounded_time(*view.plan.staleness));
  }
  if (view.plan.end_to_end)
    text += fmt("; counting the tasks that load its sources, up to {}", rounded_time(*view.plan.end_to_end));
  return text;
}

std::string cost_text(const TableView& view) {
  if (!view.plan.credits) return fmt("not priced: {}", view.plan.unpriced);
  if (view.plan.credits->high == 0) return "no warehouse credits";
  return fmt("{} of `{}`, idle time included, from {}; removing it alone would save {}",
             figure_text(*view.plan.credits, "credits a month"), view.warehouse().value_or(""),
             to_string(view.plan.basis),
             view.result.removal_saving < 0.01 ? "next to nothing" : rounded(view.result.removal_saving) + " credits");
}

std::string storage_text(const TableView& view) {
  const cost::Storage& storage = view.result.storage;
  const double dollars = storage.total() / cost::terabyte * view.analysis.evaluation.inputs.storage_price();
  return fmt("{}, about {} a month: {} active, {} Time Travel, {} fail-safe; its size is from {}",
             rounded_bytes(storage.total()), cost::rounded_money(dollars), rounded_bytes(storage.active),
             rounded_bytes(storage.time_travel), rounded_bytes(storage.fail_safe), to_string(view.plan.size_basis));
}

}  // namespace

std::vector<Fact> capacity_facts(const analysis::Analysis& analysis, std::size_t table) {
  const TableView view(analysis, table);
  std::vector<Fact> facts = {{"Lag", view.lag_story()}};
  if (view.timing.runs) {
    facts.push_back({"Schedule", schedule_text(view)});
    if (view.result.refreshes > 0) facts.push_back({"Refresh", refresh_text(view)});
    facts.push_back({"Peak lag", peak_text(view)});
  }
  if (view.table.state != model::State::dropped) facts.push_back({"Cost", cost_text(view)});
  if (!cost::exists(view.table)) return facts;
  if (view.plan.ai_calls) {
    facts.push_back({"AI calls", fmt("{}; {}", figure_text(*view.plan.ai_calls, "a month"),
                                     view.plan.ai_credits ? figure_text(*view.plan.ai_credits, "credits")
                                                          : "their token credits are not in the cost")});
  }
  if (view.timing.rebuilt_by_runs) {
    const bool elsewhere = view.plan.credits_elsewhere.expected > 0;
    facts.push_back({"Rebuilds", fmt("from scratch every {}, when the project runs; {}",
                                     format_duration(*analysis.evaluation.inputs.runs_every),
                                     elsewhere ? figure_text(view.plan.credits_elsewhere, "more credits a month") +
                                                     " on its INITIALIZATION_WAREHOUSE"
                                               : "the cost includes them")});
  }
  if (view.plan.first_build_credits.high > 0) {
    facts.push_back({"First build", fmt("{} of work, once", figure_text(view.plan.first_build_credits, "credits"))});
  }
  facts.push_back({"Storage", storage_text(view)});
  return facts;
}

std::string table_capacity_text(const analysis::Analysis& analysis, std::size_t table, const Style& style,
                                const ShortNames& names) {
  constexpr std::size_t indent = 13;
  std::string text;
  for (const Fact& fact : capacity_facts(analysis, table)) {
    text.append(style.paint(Tone::strong, fact.topic)).append(indent - fact.topic.size(), ' ');
    text += wrapped(printable(names.within(fact.text)), indent) + '\n';
  }
  return text;
}

}  // namespace dtplan::render

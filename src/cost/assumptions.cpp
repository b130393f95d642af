#include "cost/assumptions.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cost/ai.h"
#include "cost/left_out.h"
#include "cost/prices.h"
#include "cost/recorded.h"
#include "cost/rounding.h"
#include "cost/tasks.h"

namespace dtplan::cost {
namespace {

// How many credits of the gap between the low and the high total each guessed input causes.
struct Blame {
  std::vector<double> sources;
  std::vector<double> durations;  // by table
  std::vector<double> warehouses;
  double poll = 0;
};

// Splits a table's range among the guesses behind it, without a simulation for each. Its cost is roughly rate *
// refreshes * (duration + idle time), so each factor gets a share in proportion to log(high / low).
void blame_table(const Problem& problem, const Scenarios& ends, const TablePlan& table, std::size_t index,
                 Blame& blame) {
  const std::size_t home = problem.inputs.warehouse_of(problem.pipeline.tables[index]);
  const Warehouse& warehouse = problem.inputs.warehouses[home];
  const Timing& timing = ends.expected.timings[index];
  const auto spread = [](double low, double high) { return low > 0 && high > low ? std::log(high / low) : 0; };
  const auto awake = [&](double execution, double idle) { return std::min(timing.spacing(), execution + idle); };
  const auto idle = [&](End end) {
    return warehouse.always_on ? 0 : warehouse.auto_suspend(end) == 0 ? schedule::never : warehouse.auto_suspend(end);
  };
  const double usual_idle = idle(End::expected);
  const double usual_awake = awake(timing.execution, usual_idle);

  const double loads = table.guessed_loads
                           ? spread(std::min(month, ends.low.tables[index].refreshes * (timing.execution + usual_idle)),
                                    ends.expected.tables[index].refreshes * usual_awake)
                           : 0;
  const double duration = spread(awake(ends.low.timings[index].execution, usual_idle),
                                 awake(ends.high.timings[index].execution, usual_idle));
  const double definition =
      spread(ends.low.warehouses[home].rate.value_or(0), ends.high.warehouses[home].rate.value_or(0)) +
      spread(awake(timing.execution, idle(End::low)), usual_awake);
  const bool polls = !problem.inputs.model.suspend_poll_seconds && !warehouse.always_on;
  const double poll = polls ? spread(usual_awake, awake(timing.execution, usual_idle + 30)) : 0;
  const double all = loads + duration + definition + poll;
  if (all == 0) return;

  const double credits = (table.credits->high - table.credits->low) / all;
  if (table.guessed_loads) blame.sources[*table.guessed_loads] += credits * loads;
  (table.guessed_size ? blame.sources[*table.guessed_size] : blame.durations[index]) += credits * duration;
  blame.warehouses[home] += credits * definition;
  blame.poll += credits * poll;
}

// What is guessed about one object, and the keys that would replace each guess.
class Guesses {
 public:
  void add(bool guessed, const char* key, std::string_view text) {
    if (!guessed) return;
    keys_.append(keys_.empty() ? "" : ", ").append(key);
    text_.append(text_.empty() ? "" : "; ").append(text);
  }

  void list(std::string_view section, const std::string& name, double credits, std::vector<Assumption>& list) const {
    if (keys_.empty()) return;
    list.push_back({"`" + name + "` " + text_, settings_heading(section, name) + " " + keys_, name, credits});
  }

 private:
  std::string keys_;
  std::string text_;
};

void list_sources(const Problem& problem, const Blame& blame, std::vector<Assumption>& list) {
  const std::vector<bool> used = used_sources(problem.pipeline);
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const settings::Source& source = problem.inputs.sources[i];
    const bool changes = source.loads_every_seconds != schedule::never;
    Guesses guesses;
    const auto longest_gap = source.loads_at_least_every_seconds;
    guesses.add(
        !source.loads_every_seconds, "loads_every",
        fmt("has new data at every tick (low: {}){}",
            longest_gap ? fmt("every {}, as its history shows", rounded_time(*longest_gap)) : "once a day",
            problem.pipeline.sources[i].recorded.seed ? ", until `runs_every` says how often this seed is loaded"
                                                      : ""));
    guesses.add(!source.rows && !source.bytes, "rows", "has 10 million rows (1 to 100 million)");
    guesses.add(!source.rows != !source.bytes, source.rows ? "bytes" : "rows", "has 100 bytes a row");
    guesses.add(changes && !source.rows_changed_per_day, "rows_changed_per_day", "changes by 1% a day");
    guesses.add(changes && !source.append_only, "append_only", "gets updates");
    guesses.list("sources", problem.pipeline.sources[i].name.text(), blame.sources[i], list);
  }
  list_origins(problem, list);
}

void list_warehouses(const Problem& problem, const Plan& plan, const Blame& blame, std::vector<Assumption>& list) {
  for (std::size_t i = 0; i < problem.pipeline.warehouses.size(); ++i) {
    const Warehouse& warehouse = problem.inputs.warehouses[i];
    const bool is_idle = plan.warehouses[i].tables.empty() && plan.expected.warehouses[i].credits == 0;
    if (is_idle || warehouse.type == Warehouse::Type::adaptive) continue;
    Guesses guesses;
    guesses.add(!warehouse.known_size, "size",
                fmt("is {} (high: {})", to_string(warehouse.size()), to_string(warehouse.size(End::high))));
    guesses.add(!warehouse.known_auto_suspend && !warehouse.always_on, "auto_suspend",
                "suspends after 600 seconds (low: 60)");
    guesses.add(!warehouse.known_kind && warehouse.generation() == 2, "generation", "is of generation 2 (low: 1)");
    guesses.list("warehouses", warehouse.name, blame.warehouses[i], list);
  }
}

void list_tables(const Problem& problem, const Plan& plan, const Blame& blame, std::vector<Assumption>& list) {
  const double notable = 0.02 * (plan.totals.credits.high - plan.totals.credits.low);
  std::size_t unknown_modes = 0;
  double other_durations = 0;
  bool any_modelled = false;
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    const model::Table& table = problem.pipeline.tables[i];
    const Timing& timing = plan.expected.timings[i];
    if (!timing.runs) continue;
    if (table.outcome.verdict == model::Verdict::unknown && timing.rewrites) ++unknown_modes;
    any_modelled = any_modelled || !problem.inputs.tables[i].refresh_seconds;
    if (blame.durations[i] <= notable) {
      other_durations += blame.durations[i];
      continue;
    }
    Guesses guesses;
    guesses.add(true, "refresh_seconds",
                fmt("takes {} a refresh, within a factor of 3", rounded_time(timing.execution)));
    guesses.list("tables", table.name.text(), blame.durations[i], list);
  }
  if (any_modelled) {
    list.push_back({"refresh times that were not measured come from row counts, within a factor of 3",
                    "[tables.NAME] refresh_seconds", "", other_durations});
  }
  if (unknown_modes > 0) {
    list.push_back({fmt("an UNKNOWN mode is priced as FULL (low: ADAPTIVE), for {}", counted(unknown_modes, "table")),
                    "[tables.NAME] refresh_seconds", "", 0, true});
  }
}

void list_tasks(const Problem& problem, const Plan& plan, std::vector<Assumption>& list) {
  const auto& tasks = model::tasks_of(problem.pipeline).all;
  std::size_t modelled = 0;
  double range = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const auto& credits = plan.task_credits[i];
    if (!credits || !plan.expected.tasks[i].spacing || problem.inputs.tasks[i].run_seconds) continue;
    if (credits->high == 0) continue;
    ++modelled;
    range += credits->high - credits->low;
  }
  if (modelled > 0) {
    list.push_back({fmt("the run time of {} comes from row counts", counted(modelled, "task")),
                    "[tasks.NAME] run_seconds", "", range});
    list.push_back({"CRON tasks run at their times, and tasks with an interval start together at midnight UTC"});
  }
}

void list_general(const Problem& problem, const Plan& plan, const Blame& blame, std::vector<Assumption>& list) {
  const Inputs& inputs = problem.inputs;
  const auto add = [&](bool guessed, std::string text, const char* setting, double credits = 0) {
    if (guessed) list.push_back({std::move(text), setting, "", credits});
  };
  add(!inputs.model.suspend_poll_seconds, "a warehouse stops 15 seconds (0 to 30) after its AUTO_SUSPEND",
      "[model] suspend_poll_seconds", blame.poll);
  add(!inputs.model.scale_in_seconds && std::ranges::any_of(inputs.warehouses,
                                                            [](const Warehouse& warehouse) {
                                                              return warehouse.max_clusters > warehouse.min_clusters;
                                                            }),
      "an extra cluster stops after 2 idle minutes (1 to 6)", "[model] scale_in_seconds");
  if (const auto credits = plan.totals.credits_without_halving) {
    list.push_back(
        {.text = fmt("Snowflake halves the period of {} to meet the target; if it does not, the bill is {} credits",
                     counted(static_cast<std::size_t>(std::ranges::count(plan.expected.timings, true, &Timing::halved)),
                             "table"),
                     rounded(*credits)),
         .is_caveat = true});
  }
  add(!inputs.runs_every && (std::ranges::any_of(problem.pipeline.sources, &model::Source::replaced_on_every_run) ||
                             std::ranges::any_of(problem.pipeline.tables, &model::Table::replaced_on_every_run)),
      "the bill leaves out the rebuilds that each run of the project causes", "[project] runs_every");
  add(std::ranges::none_of(inputs.warehouses, &Warehouse::always_on),
      "nothing else uses these warehouses, so their idle time is this project's", "[warehouses.NAME] always_on");
  add(!inputs.model.cloud_credits_per_tick,
      "each scheduled check for new data uses 0.0001 credits of cloud services (0.00002 to 0.0006)",
      "[model] cloud_credits_per_tick");
  add(!inputs.account.cloud, "the account is on AWS", "[account] cloud");
  add(!inputs.account.credit_price,
      fmt("a credit costs ${:g}, the list price of {} for the {} edition in AWS US East", inputs.credit_price(),
          price_list().date, inputs.account.edition.value_or("enterprise")),
      "[account] credit_price");
  add(!inputs.account.storage_price,
      fmt("a TB-month costs ${:g}, the list price of {} in AWS US East", inputs.storage_price(), price_list().date),
      "[account] storage_price");
}

}  // namespace

std::string settings_heading(std::string_view section, std::string_view name) {
  std::string heading = fmt("[{}.\"", section);
  for (const char c : name) heading.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
  return heading + "\"]";
}

std::vector<Assumption> list_assumptions(const Problem& problem, const Scenarios& scenarios, const Plan& plan) {
  if (plan.tables.empty() && plan.task_credits.empty()) return {};
  Blame blame{std::vector<double>(problem.pipeline.sources.size()), std::vector<double>(plan.tables.size()),
              std::vector<double>(plan.warehouses.size())};
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    if (plan.tables[i].credits && plan.expected.timings[i].runs)
      blame_table(problem, scenarios, plan.tables[i], i, blame);
  }
  std::vector<Assumption> list;
  list_warehouses(problem, plan, blame, list);
  list_tables(problem, plan, blame, list);
  list_left_out(problem, plan, list);
  list_tasks(problem, plan, list);
  list_ai_assumptions(problem, plan, list);
  list_sources(problem, blame, list);
  list_general(problem, plan, blame, list);
  std::ranges::stable_sort(list, std::greater{}, &Assumption::range_credits);
  return list;
}

}  // namespace dtplan::cost

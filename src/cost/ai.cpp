#include "cost/ai.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cost/findings.h"
#include "cost/rounding.h"
#include "model/tasks.h"

namespace dtplan::cost {
namespace {

// The range runs from embedding models to the largest text-completion models.
constexpr Range guessed_credits_per_million_tokens = {0.03, 1.5, 10};

double ai_calls_in(const Problem& problem, const Scenario& scenario, std::size_t table) {
  const Timing& timing = scenario.timings[table];
  const bool is_rebuilt =
      timing.rebuilt_by_runs && (timing.runs || problem.pipeline.tables[table].replaced_on_every_run);
  return scenario.tables[table].refreshes * timing.work.ai_calls +
         (is_rebuilt ? timing.ai_calls_of_build * month / *problem.inputs.runs_every : 0);
}

std::optional<Range> price_of(const Range& calls, const settings::Table& known) {
  if (known.ai_credits_per_call) return calls * *known.ai_credits_per_call;
  if (!known.ai_tokens_per_call) return std::nullopt;
  const Range millions = calls * (*known.ai_tokens_per_call / 1e6);
  if (known.ai_credits_per_million_tokens) return millions * *known.ai_credits_per_million_tokens;
  const Range& rate = guessed_credits_per_million_tokens;
  return Range{millions.low * rate.low, millions.expected * rate.expected, millions.high * rate.high};
}

bool runs_ai(const model::Task& task) { return task.calls_ai && task.runs(); }

}  // namespace

void add_ai_calls(const Problem& problem, const Scenarios& scenarios, Plan& plan) {
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    const model::Table& table = problem.pipeline.tables[i];
    if (!exists(table) || !calls_ai(table.operators)) continue;
    TablePlan& own = plan.tables[i];
    own.ai_calls = scenarios.range_of([&](const Scenario& scenario) { return ai_calls_in(problem, scenario, i); });
    own.ai_credits = price_of(*own.ai_calls, problem.inputs.tables[i]);
    plan.totals.ai_calls += *own.ai_calls;
    plan.totals.ai_credits += own.ai_credits.value_or(Range{});
    if (!own.ai_credits && own.ai_calls->high > 0) ++plan.totals.unpriced_ai;
  }
  plan.totals.tasks_with_ai =
      static_cast<std::size_t>(std::ranges::count_if(model::tasks_of(problem.pipeline).all, runs_ai));
}

void list_ai_assumptions(const Problem& problem, const Plan& plan, std::vector<Assumption>& list) {
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    const TablePlan& own = plan.tables[i];
    if (!own.ai_calls || own.ai_calls->high == 0) continue;
    const settings::Table& known = problem.inputs.tables[i];
    const std::string name = problem.pipeline.tables[i].name.text();
    if (!own.ai_credits) {
      list.push_back({fmt("`{}` makes about {} AI calls a month, whose token credits are not in the total", name,
                          rounded(std::round(own.ai_calls->expected))),
                      settings_heading("tables", name) + " ai_credits_per_call, or ai_tokens_per_call", name, 0, true});
    } else if (!known.ai_credits_per_call && !known.ai_credits_per_million_tokens) {
      const Range& rate = guessed_credits_per_million_tokens;
      list.push_back({fmt("the AI calls of `{}` cost {:g} credits for a million tokens ({:g} to {:g})", name,
                          rate.expected, rate.low, rate.high),
                      settings_heading("tables", name) + " ai_credits_per_million_tokens", name,
                      own.ai_credits->high - own.ai_credits->low, true});
    }
  }
  const auto& tasks = model::tasks_of(problem.pipeline).all;
  if (const auto first = std::ranges::find_if(tasks, runs_ai); first != tasks.end()) {
    const std::size_t others = plan.totals.tasks_with_ai - 1;
    list.push_back({fmt("the task `{}`{} calls an AI function, whose token credits are not in the total",
                        first->name.text(), others > 0 ? fmt(", like {} more,", others) : ""),
                    "", first->name.text(), 0, true});
  }
}

void find_repeated_ai_calls(const Problem& problem, const Plan& plan, std::vector<Finding>& findings) {
  for (std::size_t i = 0; i < plan.tables.size(); ++i) {
    const model::Table& table = problem.pipeline.tables[i];
    const TablePlan& own = plan.tables[i];
    if (!own.ai_calls || table.outcome.verdict != model::Verdict::full || table.frozen) continue;
    const std::string calls = own.ai_calls->expected > 0
                                  ? fmt(": about {} calls a month{}", rounded(std::round(own.ai_calls->expected)),
                                        own.guessed_size || own.guessed_loads ? ", from guesses" : "")
                                  : "";
    findings.push_back(finding_about(
        table, "full-refresh-repeats-ai", Severity::warning, table.mode_span,
        fmt("`{}` is FULL, so each refresh repeats its AI call for every row{}; {}", table.name.text(), calls,
            own.ai_credits ? fmt("that is about {} credits", rounded(own.ai_credits->expected))
                           : "their token credits are not in the total")));
  }
}

}  // namespace dtplan::cost

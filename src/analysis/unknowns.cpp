#include "analysis/unknowns.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/name_matcher.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "cost/names.h"
#include "cost/recorded.h"
#include "cost/tasks.h"

namespace dtplan::analysis {
namespace {

constexpr std::size_t fewest_for_a_pattern = 3;
constexpr std::size_t most_headings_for_a_key = 4;
constexpr std::size_t most_leaders = 40;

struct Guessed {
  Name name;
  std::string project;
  double weight = 0;
};

// The objects of one kind for which a key is guessed, and those whose known figure a pattern must not override.
struct Gap {
  std::vector<Guessed> guessed;
  std::vector<Name> known;

  void add(bool is_guessed, bool is_known, Guessed object) {
    if (is_guessed) guessed.push_back(object);
    if (is_known) known.push_back(std::move(object.name));
  }
};

// The patterns that match a name, the widest first. For DB.RAW.STG_A they include `*`, `RAW.*` and `RAW.STG_*`.
std::vector<Name> patterns_for(const Name& name) {
  const auto lasting = [](const std::string& part) { return has_placeholder(part) ? std::string() : part; };
  const std::string database = lasting(name.database);
  const std::string schema = lasting(name.schema);
  std::vector<Name> patterns{{.object = "*"}};
  if (!schema.empty()) patterns.push_back({.schema = schema, .object = "*"});
  if (!database.empty()) patterns.push_back({database, "*", "*"});
  if (!database.empty() && !schema.empty()) patterns.push_back({database, schema, "*"});
  if (name.object.contains('_') && !has_placeholder(name.object)) {
    patterns.push_back({.schema = schema, .object = name.object.substr(0, name.object.find('_') + 1) + '*'});
    patterns.push_back({.schema = schema, .object = '*' + name.object.substr(name.object.rfind('_'))});
  }
  return patterns;
}

// The shortest unambiguous suffix, since the rest of a name may change with a variable or a target.
std::string shortest_name(const Guessed& object, const NameMatcher& names) {
  const Name& name = object.name;
  for (const Name& tail :
       {Name{.schema = has_placeholder(name.schema) ? "" : name.schema, .object = name.object}, name}) {
    if (names.find(tail)) return tail.text();
  }
  return object.project.empty() ? name.text() : fmt("{}:{}", object.project, name.text());
}

// Takes the most important remaining object, and adds the pattern around it that covers the most objects. Repeats.
void add_headings(Gap gap, const NameMatcher& names, const Unknown& question, std::vector<Unknown>& all) {
  std::ranges::stable_sort(gap.guessed, std::greater(), &Guessed::weight);
  std::vector<std::pair<double, Unknown>> headings;
  while (!gap.guessed.empty() && headings.size() < most_leaders) {
    std::optional<Name> widest;
    std::size_t most = fewest_for_a_pattern - 1;
    for (const Name& pattern : patterns_for(gap.guessed.front().name)) {
      const auto fits = [&](const Name& name) { return fits_pattern(name, pattern); };
      if (std::ranges::any_of(gap.known, fits)) continue;
      const auto count = static_cast<std::size_t>(std::ranges::count_if(gap.guessed, fits, &Guessed::name));
      if (count > most) widest = pattern;
      most = std::max(most, count);
    }
    auto& [weight, heading] = headings.emplace_back(0, question);
    heading.name = widest ? pattern_text(*widest) : shortest_name(gap.guessed.front(), names);
    std::vector<Guessed> rest;
    for (Guessed& object : gap.guessed) {
      if (widest ? fits_pattern(object.name, *widest) : heading.covers.empty()) {
        heading.covers.push_back(object.name.text());
        weight += object.weight;
      } else {
        rest.push_back(std::move(object));
      }
    }
    gap.guessed = std::move(rest);
  }
  std::ranges::stable_sort(headings, std::greater(), &std::pair<double, Unknown>::first);
  for (std::size_t i = 0; i < std::min(headings.size(), most_headings_for_a_key); ++i)
    all.push_back(std::move(headings[i].second));
}

// The mean of what the model expects, so that the example moves the bill little.
std::string usual_seconds(double seconds, std::size_t count) {
  return fmt("{:.0f}", std::max(1.0, std::round(seconds / static_cast<double>(std::max<std::size_t>(count, 1)))));
}

class UnknownLister {
 public:
  explicit UnknownLister(const Analysis& analysis)
      : pipeline_(analysis.pipeline), evaluation_(analysis.evaluation), inputs_(evaluation_.inputs) {
    for (const cost::Assumption& assumption : evaluation_.plan.assumptions)
      weights_[assumption.object] += assumption.range_credits;
  }

  std::vector<Unknown> run() && {
    add_project();
    add_sources();
    add_warehouses();
    add_tables();
    add_tasks();
    if (!inputs_.model.suspend_poll_seconds) all_.push_back({"model", "", "suspend_poll_seconds", "15", true});
    if (!inputs_.model.cloud_credits_per_tick) all_.push_back({"model", "", "cloud_credits_per_tick", "0.0001", true});
    return std::move(all_);
  }

 private:
  Guessed weighed(const Name& name) { return {.name = name, .weight = weights_[name.text()]}; }

  void add_project() {
    const auto is_run = [](const model::Table& table) {
      return table.replaced_on_every_run || (table.managed_by_dbt && table.state == model::State::manual);
    };
    if (!inputs_.runs_every &&
        (std::ranges::any_of(pipeline_.sources, cost::follows_runs) || std::ranges::any_of(pipeline_.tables, is_run)))
      all_.push_back({"project", "", "runs_every", "1 day"});
  }

  void add_sources() {
    constexpr auto by_settings = settings::Origin::settings;
    const std::vector<bool> used = cost::used_sources(pipeline_);
    const std::vector<bool> billed = cost::billed_sources(pipeline_);
    Gap loads;
    Gap rows;
    Gap appends;
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (!used[i] && !billed[i]) continue;
      const settings::Source& source = inputs_.sources[i];
      const Guessed object = weighed(pipeline_.sources[i].name);
      const bool awaits_runs = !source.loads_every_seconds && cost::follows_runs(pipeline_.sources[i]);
      loads.add(used[i] && !source.loads_every_seconds && !awaits_runs,
                awaits_runs || (source.loads_every_seconds && source.loads_from != by_settings), object);
      rows.add(!source.rows && !source.bytes, source.size_from != by_settings, object);
      appends.add(!source.append_only && source.loads_every_seconds != schedule::never,
                  source.append_only && source.append_only_from != by_settings, object);
    }
    const NameMatcher names = cost::source_names(pipeline_);
    add_headings(std::move(loads), names, {"sources", "", "loads_every", "1 hour"}, all_);
    add_headings(std::move(rows), names, {"sources", "", "rows", "10_000_000"}, all_);
    add_headings(std::move(appends), names, {"sources", "", "append_only", "false"}, all_);
  }

  void add_warehouses() {
    Gap size;
    Gap suspend;
    Gap generation;
    for (std::size_t i = 0; i < pipeline_.warehouses.size(); ++i) {
      const model::Warehouse& defined = pipeline_.warehouses[i];
      const cost::Warehouse& warehouse = inputs_.warehouses[i];
      const auto& credits = evaluation_.plan.warehouses[i].credits;
      if (!credits || credits->high <= 0) continue;
      const Guessed object{.name = {.object = defined.name}, .weight = credits->high - credits->low};
      const auto has_default = [&](const char* option) { return defined.span && !defined.options.contains(option); };
      size.add(!warehouse.known_size, has_default("WAREHOUSE_SIZE"), object);
      suspend.add(!warehouse.known_auto_suspend && !warehouse.always_on, has_default("AUTO_SUSPEND"), object);
      generation.add(!warehouse.known_kind && warehouse.generation() == 2, false, object);
    }
    const NameMatcher names = cost::warehouse_names(pipeline_);
    add_headings(std::move(size), names, {"warehouses", "", "size", "XSMALL"}, all_);
    add_headings(std::move(suspend), names, {"warehouses", "", "auto_suspend", "600"}, all_);
    add_headings(std::move(generation), names, {"warehouses", "", "generation", "2"}, all_);
  }

  void add_tables() {
    Gap cadence;
    Gap time;
    double seconds = 0;
    for (std::size_t i = 0; i < pipeline_.tables.size(); ++i) {
      const model::Table& table = pipeline_.tables[i];
      if (!cost::exists(table)) continue;
      const cost::Timing& timing = evaluation_.plan.expected.timings[i];
      const cost::Range credits = evaluation_.plan.tables[i].credits.value_or(cost::Range());
      const Guessed object{table.name, table.project, credits.high - credits.low};
      const bool lacks_cadence =
          evaluation_.demands[i].trigger == schedule::Trigger::unknown_cadence && !table.managed_by_dbt;
      cadence.add(lacks_cadence, !lacks_cadence, object);
      const bool is_modelled = timing.runs && !inputs_.tables[i].refresh_seconds;
      time.add(is_modelled, false, object);
      seconds += is_modelled ? timing.execution : 0;
    }
    const NameMatcher names = cost::table_names(pipeline_);
    add_headings(std::move(cadence), names, {"tables", "", "refreshed_every", "1 hour"}, all_);
    add_headings(time, names, {"tables", "", "refresh_seconds", usual_seconds(seconds, time.guessed.size()), true},
                 all_);
  }

  void add_tasks() {
    const auto& tasks = model::tasks_of(pipeline_).all;
    Gap time;
    double seconds = 0;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      const auto& credits = evaluation_.plan.task_credits[i];
      const cost::TaskResult& result = evaluation_.plan.expected.tasks[i];
      if (!credits || !result.spacing || inputs_.tasks[i].run_seconds) continue;
      time.guessed.push_back({.name = tasks[i].name, .weight = credits->high - credits->low});
      seconds += result.seconds;
    }
    add_headings(time, cost::task_names(pipeline_),
                 {"tasks", "", "run_seconds", usual_seconds(seconds, time.guessed.size()), true}, all_);
  }

  const model::Pipeline& pipeline_;
  const Evaluation& evaluation_;
  const cost::Inputs& inputs_;
  std::map<std::string, double> weights_;  // by object
  std::vector<Unknown> all_;
};

}  // namespace

std::vector<Unknown> list_unknowns(const Analysis& analysis) { return UnknownLister(analysis).run(); }

}  // namespace dtplan::analysis

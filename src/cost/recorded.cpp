#include "cost/recorded.h"

#include <algorithm>

#include "base/text.h"
#include "cost/tasks.h"

namespace dtplan::cost {
namespace {

using settings::Origin;

// If the settings give only rows or only bytes, the other is derived from the recorded row width.
void take_size(const Recorded::Size& size, auto& known) {
  if (!known.rows && !known.bytes) {
    known.rows = size.rows;
    known.size_from = size.of_seed ? Origin::seed : Origin::catalog;
  }
  if (!size.bytes) return;
  if (!known.rows) known.rows = *known.bytes / *size.bytes * size.rows;
  if (!known.bytes) known.bytes = *known.rows / size.rows * *size.bytes;
}

void take_cadence(std::optional<double> seconds, Origin origin, settings::Source& known) {
  if (known.loads_every_seconds || !seconds) return;
  known.loads_every_seconds = seconds;
  known.loads_from = origin;
}

void take_append_only(bool append_only, Origin origin, settings::Source& known) {
  if (known.append_only) return;
  known.append_only = append_only;
  known.append_only_from = origin;
}

void take_recorded(const model::Source& source, bool is_loaded_by_task, std::optional<double> runs_every,
                   settings::Source& known) {
  const Recorded& recorded = source.recorded;
  if (recorded.size) take_size(*recorded.size, known);
  if (recorded.auto_ingest && !known.loads_at_least_every_seconds) take_cadence(0, Origin::pipe, known);
  if (recorded.only_appended) take_append_only(true, Origin::pipe, known);
  if (follows_runs(source)) take_cadence(runs_every, Origin::runs, known);
  if (recorded.seed && !is_loaded_by_task) {
    take_append_only(false, Origin::seed, known);
    if (known.loads_from == Origin::runs && known.rows && !known.rows_changed_per_day)
      known.rows_changed_per_day = *known.rows * day / *runs_every;
  }
  // dbt's source freshness is only an upper bound, so a task's schedule or a measured history takes priority.
  if (!is_loaded_by_task && !recorded.seed && !known.loads_at_least_every_seconds)
    take_cadence(recorded.fresh_within_seconds, Origin::freshness, known);
}

std::string few_names(const std::vector<const Name*>& names) {
  constexpr std::size_t most = 3;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
    text += fmt("{}`{}`", i == 0 ? "" : i + 1 == names.size() ? " and " : ", ", names[i]->text());
  return names.size() > most ? fmt("{} and {} more", text, names.size() - most) : text;
}

}  // namespace

bool follows_runs(const model::Source& source) {
  return source.recorded.seed || (source.replaced_on_every_run && source.span);
}

void take_from_repository(const model::Pipeline& pipeline, Inputs& inputs) {
  for (std::size_t i = 0; i < pipeline.tables.size(); ++i) {
    if (const auto& size = pipeline.tables[i].recorded_size) take_size(*size, inputs.tables.edit(i));
  }
  std::vector<bool> loaded(pipeline.sources.size());
  for (const model::Task& task : model::tasks_of(pipeline).all) {
    for (const model::Task::Write& write : task.writes) loaded[write.source] = loaded[write.source] || task.runs();
  }
  for (std::size_t i = 0; i < loaded.size(); ++i) {
    settings::Source& known = inputs.sources[i];
    take_recorded(pipeline.sources[i], loaded[i], inputs.runs_every, known);
    if (!known.loads_every_seconds) known.loads_from = Origin::tasks;  // only tasks can still fill these in
    if (!known.append_only) known.append_only_from = Origin::tasks;
  }
  take_cadences_from_tasks(pipeline, inputs);
}

void list_origins(const Problem& problem, std::vector<Assumption>& list) {
  std::map<Origin, std::vector<const Name*>> sizes;
  std::map<Origin, std::vector<const Name*>> loads;
  const std::vector<bool> used = used_sources(problem.pipeline);
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const settings::Source& source = problem.inputs.sources[i];
    sizes[source.size_from].push_back(&problem.pipeline.sources[i].name);
    if (source.loads_every_seconds) loads[source.loads_from].push_back(&problem.pipeline.sources[i].name);
  }
  for (std::size_t i = 0; i < problem.pipeline.tables.size(); ++i) {
    if (problem.inputs.tables[i].size_from == Origin::catalog && exists(problem.pipeline.tables[i]))
      sizes[Origin::catalog].push_back(&problem.pipeline.tables[i].name);
  }
  const auto add = [&](const std::vector<const Name*>& names, std::string_view figure, std::string_view origin,
                       bool is_caveat = false) {
    if (names.empty()) return;
    list.push_back(
        {.text = fmt("the {} of {} comes from {}", figure, few_names(names), origin), .is_caveat = is_caveat});
  };
  add(sizes[Origin::catalog], "size", "dbt's catalog.json");
  add(sizes[Origin::seed], "size", "the seed's file");
  add(loads[Origin::freshness], "cadence", "dbt's source freshness; more frequent loads would cost more", true);
  add(loads[Origin::pipe], "cadence", "a pipe with AUTO_INGEST, which loads continuously");
  add(loads[Origin::tasks], "cadence", "the tasks that load it");
  add(loads[Origin::runs], "cadence", "`runs_every`, since only a run of the project loads it");
}

}  // namespace dtplan::cost

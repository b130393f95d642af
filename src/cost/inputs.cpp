#include "cost/inputs.h"

#include <algorithm>

#include "cost/names.h"
#include "cost/prices.h"
#include "cost/recorded.h"
#include "model/tasks.h"

namespace dtplan::cost {
namespace {

template <auto... members, typename Section>
void overrule(Section& known, const Section& later) {
  ((known.*members = later.*members ? later.*members : known.*members), ...);
}

void overlay(settings::Source& known, const settings::Source& later) {
  using S = settings::Source;
  overrule<&S::rows, &S::bytes, &S::loads_every_seconds, &S::rows_changed_per_day, &S::append_only,
           &S::loads_at_least_every_seconds>(known, later);
  // Drop an inherited cadence (from a name pattern, say) if it is slower than the measured one.
  if (later.loads_at_least_every_seconds && known.loads_every_seconds > later.loads_at_least_every_seconds)
    known.loads_every_seconds.reset();
}

void overlay(settings::Table& known, const settings::Table& later) {
  using T = settings::Table;
  // When a figure is overridden, its error margin no longer applies.
  if (later.refresh_seconds && known.refresh_seconds) known.refresh_seconds_error.reset();
  if (later.share_with_data && known.share_with_data) known.share_with_data_error.reset();
  overrule<&T::refresh_seconds, &T::rows, &T::bytes, &T::refreshed_every_seconds, &T::needed_lag_seconds>(known, later);
  overrule<&T::ai_credits_per_call, &T::ai_tokens_per_call, &T::ai_credits_per_million_tokens>(known, later);
  overrule<&T::refresh_seconds_error, &T::share_with_data, &T::share_with_data_error, &T::anchor>(known, later);
  if (later.refresh_seconds && known.anchor) known.anchor->modelled_seconds = 0;  // a newer measurement is not scaled
}

void overlay(settings::Warehouse& known, const settings::Warehouse& later) {
  overrule<&settings::Warehouse::always_on, &settings::Warehouse::credits_per_hour>(known, later);
  // The SQL always wins over a setting. A pattern such as "*" is meant as a default, so its place is left empty, which
  // stops warehouse-setting-conflict from reporting it.
  for (const auto& [key, option] : later.options)
    known.options[key] = {option.value, has_wildcard(later.name.value) ? "" : option.place};
}

void overlay(settings::Task& known, const settings::Task& later) {
  overrule<&settings::Task::run_seconds>(known, later);
}

std::string_view project_of(const settings::Table& table) { return table.project; }
std::string_view project_of(const auto& /*section*/) { return {}; }

bool is_calibrated(const settings::Task& /*task*/) { return false; }
bool is_calibrated(const auto& section) { return section.calibrated; }

settings::Table& edit(TableSettings& known, std::size_t table) { return known.edit(table); }
auto& edit(auto& known, std::size_t object) { return known[object]; }

template <typename Section, typename Known = std::vector<Section>>
Known matched(const std::vector<Section>& sections, std::size_t objects, const model::Pipeline& pipeline,
              NameMatcher (*names_in)(const model::Pipeline&), bool allow_unmatched) {
  Known known(objects);
  if (sections.empty()) return known;
  const NameMatcher names = names_in(pipeline);
  std::vector<std::pair<Closeness, const Section*>> closest_last;
  closest_last.reserve(sections.size());
  for (const Section& section : sections) {
    const bool is_pattern = !is_calibrated(section) && names.is_pattern(section.name.value, project_of(section));
    closest_last.emplace_back(Closeness(is_pattern ? section.name.value : Name(), project_of(section)), &section);
  }
  std::ranges::sort(closest_last);
  for (const auto& [closeness, next] : closest_last) {
    const Section& section = *next;
    const auto found = is_calibrated(section) ? names.find_deployed(section.name.value, project_of(section))
                                              : named_by(names, section.name, project_of(section), allow_unmatched);
    for (const std::size_t object : found) overlay(edit(known, object), section);
  }
  return known;
}

// Gives the cadence `every` to each source that would otherwise have none. A source that a task loads is skipped, since
// its cadence is worked out from that task.
void assume_cadence(const model::Pipeline& pipeline, double every, Inputs& inputs) {
  Inputs known = inputs;
  take_from_repository(pipeline, known);
  for (std::size_t i = 0; i < inputs.sources.size(); ++i) {
    settings::Source& source = inputs.sources[i];
    if (!known.sources[i].loads_every_seconds)
      source.loads_every_seconds = std::min(every, source.loads_at_least_every_seconds.value_or(every));
  }
}

}  // namespace

settings::Table& TableSettings::edit(std::size_t table) {
  if (places_[table] > 0) return sections_[places_[table]];
  places_[table] = static_cast<std::uint32_t>(sections_.size());
  return sections_.emplace_back();
}

bool TableSettings::has_measured_refresh() const {
  return std::ranges::any_of(sections_, [](const settings::Table& known) { return known.refresh_seconds.has_value(); });
}

std::size_t Inputs::build_warehouse_of(const model::Table& table) const {
  const bool applies = table.initialization_warehouse && table.outcome.verdict != model::Verdict::full;
  return applies ? *table.initialization_warehouse : warehouse_of(table);
}

double Inputs::credit_price() const {
  return account.credit_price.value_or(price_list().credit_price.at(account.edition.value_or("enterprise")));
}

double Inputs::storage_price() const { return account.storage_price.value_or(price_list().storage_price); }

Inputs match_settings(const model::Pipeline& pipeline, const settings::Settings& settings,
                      std::vector<Finding>& findings, std::optional<double> unknown_cadence) {
  const bool lenient = settings.allow_unmatched;
  Inputs inputs{.sources = matched(settings.sources, pipeline.sources.size(), pipeline, source_names, lenient),
                .tables = matched<settings::Table, TableSettings>(settings.tables, pipeline.tables.size(), pipeline,
                                                                  table_names, lenient),
                .account = settings.account,
                .model = settings.model,
                .runs_every = settings.project.runs_every_seconds};
  const auto given = matched(settings.warehouses, pipeline.warehouses.size(), pipeline, warehouse_names, lenient);
  for (std::size_t i = 0; i < given.size(); ++i) {
    inputs.warehouses.push_back(describe_warehouse(pipeline.warehouses[i], given[i], findings));
  }
  inputs.warehouses.emplace_back();
  inputs.tasks = matched(settings.tasks, model::tasks_of(pipeline).all.size(), pipeline, task_names, lenient);

  if (unknown_cadence) assume_cadence(pipeline, *unknown_cadence, inputs);
  take_from_repository(pipeline, inputs);
  return inputs;
}

std::vector<std::optional<double>> cadences(const model::Pipeline& pipeline, const Inputs& inputs) {
  std::vector<std::optional<double>> every = refreshes_by_tasks(pipeline, inputs);
  for (std::size_t i = 0; i < every.size(); ++i) {
    const model::Table& table = pipeline.tables[i];
    if (inputs.runs_every && table.managed_by_dbt && table.state == model::State::manual)
      every[i] = std::min(every[i].value_or(schedule::never), *inputs.runs_every);
    if (inputs.tables[i].refreshed_every_seconds) every[i] = inputs.tables[i].refreshed_every_seconds;
  }
  return every;
}

}  // namespace dtplan::cost

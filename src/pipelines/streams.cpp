#include "pipelines/streams.h"

#include <algorithm>

#include "base/name_matcher.h"
#include "base/text.h"

namespace dtplan::pipelines {
namespace {

// True if the option is absent or FALSE. A placeholder could be TRUE, so it gives false.
bool is_false(const Object& stream, std::string_view key) {
  const ast::Option* option = stream.option(key);
  return !option || equal_ignoring_case(option->value, "FALSE");
}

std::optional<bool> declared_append_only(const Object& table, const settings::Settings& settings) {
  std::optional<bool> declared;
  std::optional<Closeness> closest;
  for (const settings::Source& source : settings.sources) {
    const Name& name = source.name.value;
    if (!source.append_only || !fits_pattern(table.name, {.object = name.object})) continue;
    NameMatcher matcher("source");
    matcher.add({0, table.name});
    const bool matches = source.calibrated ? !matcher.find_deployed(name, {}).empty() : fits_pattern(table.name, name);
    const Closeness closeness(name, {});
    if (!matches || closeness < closest) continue;
    closest = closeness;
    declared = source.append_only;
  }
  return declared;
}

bool may_update(const Step& step) {
  if (!step.dml) return false;
  const ast::Dml& dml = *step.dml;
  return dml.verb == ast::Dml::Verb::update ||
         (dml.verb == ast::Dml::Verb::merge &&
          (dml.head_only ||
           std::ranges::contains(dml.clauses, ast::MergeClause::Action::update, &ast::MergeClause::action)));
}

bool is_never_updated(const Object& table, const Dataflow& dataflow, const settings::Settings& settings) {
  bool is_loaded = false;
  for (const Use& use : dataflow.writers(table)) {
    if (!use.run->owner && use.run->position.applied) continue;
    for (const Step& step : use.run->steps) {
      if (!std::ranges::contains(step.targets, &table, &Access::object)) continue;
      if (may_update(step)) return false;
      // A script's own INSERT is only a seed, which says nothing of what fills the table later.
      is_loaded |=
          step.dml && step.effect == Effect::appends && (use.run->owner || step.dml->verb == ast::Dml::Verb::load);
    }
  }
  return declared_append_only(table, settings)
      .value_or(is_loaded && !dataflow.unseen_words.contains(upper(table.name.object)));
}

}  // namespace

bool starts_from_now(const Object& stream) {
  const ast::Create& create = *stream.written;
  return !create.moment && !create.is_clone && !create.unreadable && is_false(stream, "SHOW_INITIAL_ROWS");
}

bool was_working(const Object& stream, const LogPosition& moment) {
  return std::ranges::none_of(stream.bound, [&](const Link& link) {
    const Removal* removal = link.object->removed_after(stream.position);
    return removal && removal->position.order < moment.order;
  });
}

bool is_standard_stream(const Object& stream) {
  return stream.stream && stream.stream->source_kind.name != "STAGE" && is_false(stream, "APPEND_ONLY") &&
         is_false(stream, "INSERT_ONLY");
}

std::vector<const Object*> tables_under(const Object& stream, const Dataflow& dataflow) {
  const Object* source = stream.kind == Kind::stream ? source_of(stream).object : nullptr;
  if (!source) return {};
  if (source->kind != Kind::view) return {source};
  std::vector<const Object*> tables;
  for (const Link& link : dataflow.under(*source)) {
    if (link.object->kind != Kind::view) tables.push_back(link.object);
  }
  return tables;
}

bool has_no_updates(const Object& stream, const Dataflow& dataflow, const settings::Settings& settings) {
  const std::vector<const Object*> tables = tables_under(stream, dataflow);
  return !tables.empty() &&
         std::ranges::all_of(tables, [&](const Object* table) { return is_never_updated(*table, dataflow, settings); });
}

std::string_view mode_of(const Object& stream) {
  return stream.is_true("APPEND_ONLY") ? "append-only" : stream.is_true("INSERT_ONLY") ? "insert-only" : "standard";
}

Draining draining_of(const Object& stream, const Dataflow& dataflow) {
  Draining draining;
  for (const Use& use : dataflow.consumers(stream)) {
    if (!use.run->is_task()) continue;
    const Object* driver = driver_of(*use.run->owner);
    const Cadence* cadence = driver ? driver->task->cadence : nullptr;
    draining.also_unscheduled |= !cadence;
    if (!cadence || (draining.driver && cadence->longest_gap_seconds >= draining.longest_gap_seconds)) continue;
    draining.driver = driver;
    draining.longest_gap_seconds = cadence->longest_gap_seconds;
  }
  return draining;
}

}  // namespace dtplan::pipelines

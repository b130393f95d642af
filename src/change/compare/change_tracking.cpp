#include <algorithm>

#include "base/text.h"
#include "change/compare/hazards.h"
#include "pipelines/streams.h"

namespace dtplan::change {
namespace {

using catalog::Kind;

constexpr std::string_view tracking_option = "CHANGE_TRACKING";

// A table or a view whose changes are no longer tracked.
struct Untracked {
  Span cause;
  const Object* replaced = nullptr;  // null if tracking is switched off
  catalog::LogPosition position;
  std::vector<const Object*> readers;
  bool is_restored = false;
};

using UntrackedByName = std::map<Name, Untracked>;

UntrackedByName find_untracked(const Deployment& deployment) {
  UntrackedByName untracked;
  for (const Object* object : deployment.after.live()) {
    const PlannedChange& planned = deployment.planned(*object);
    if ((object->kind != Kind::table && object->kind != Kind::view) || !planned.origin ||
        object->is_true(tracking_option))
      continue;
    const ast::Option* option = object->option(tracking_option);
    // Skip tables that every deployment replaces anyway, and clones, which keep their source's change tracking.
    const bool is_newly_replaced = planned.kind == PlannedChange::Kind::replaced && object->kind == Kind::table &&
                                   !object->written->is_clone &&
                                   !planned.origin->session.script->replaced_on_every_run &&
                                   planned.origin->deployment() != project::Deployment::always;
    if (is_newly_replaced) {
      untracked[object->name] = {object->span, object, object->position};
    } else if (planned.kind == PlannedChange::Kind::altered && option && planned.origin->is_true(tracking_option)) {
      untracked[object->name] = {option->span, nullptr, object->position};
    }
  }
  for (const catalog::Action* action : deployment.actions()) {
    if (action->kind > Kind::view || action->verb != catalog::Action::Verb::alter) continue;
    const Name name =
        action->target.object ? action->target.object->name : action->session.qualified(*action->name, action->kind);
    for (const ast::Option& option : action->options()) {
      if (option.key != tracking_option) continue;
      if (equal_ignoring_case(option.value, "FALSE")) untracked[name] = {option.span, nullptr, action->position};
      if (equal_ignoring_case(option.value, "TRUE") && untracked.contains(name) && !untracked[name].replaced)
        untracked.erase(name);
    }
  }
  return untracked;
}

// Creating a stream or an incremental table switches tracking on again.
void add_reader(const Deployment& deployment, const Object& reader, bool was_tracking, Untracked& source) {
  if (!is_kept(deployment, reader)) {
    source.is_restored |= !reader.position.precedes(source.position);
  } else if (was_tracking && !std::ranges::contains(source.readers, &reader)) {
    source.readers.push_back(&reader);
  }
}

void add_tables(const Deployment& deployment, const Removals& removals, UntrackedByName& untracked) {
  const Side& after = deployment.after;
  const model::Pipeline& pipeline = after.analysis.pipeline;
  for (const Object* object : after.live()) {
    const model::Table* table = after.table(*object);
    if (!table || table->outcome.verdict != model::Verdict::incremental || removals.is_torn_down(*object)) continue;
    const Object* origin = origin_of(deployment, *object);
    const model::Table* was = origin ? deployment.before.table(*origin) : nullptr;
    const auto add = [&](const Name& name) {
      if (const auto source = untracked.find(name); source != untracked.end())
        add_reader(deployment, *object, was && was->outcome.verdict == model::Verdict::incremental, source->second);
    };
    for (const model::Input& input : table->inputs) {
      if (input.kind == model::Input::Kind::source) add(pipeline.sources[input.index].name);
    }
    for (const std::size_t id : table->dependencies) {
      if (after.object(id).kind == Kind::view) add(after.object(id).name);
    }
  }
}

// Streams count as harmed only if tracking is switched off. A replaced source is reported as `stream-source-replaced`.
void add_streams(const Deployment& deployment, const Removals& removals, UntrackedByName& untracked) {
  for (const Object* stream : deployment.after.catalog.streams()) {
    if (stream->dropped || !stream->source || removals.is_torn_down(*stream)) continue;
    std::vector<const Object*> below =
        pipelines::tables_under(*stream, deployment.after.analysis.compilation->dataflow);
    below.push_back(catalog::source_of(*stream).object);
    for (const Object* table : below) {
      if (const auto source = untracked.find(table->name); source != untracked.end())
        add_reader(deployment, *stream, !source->second.replaced, source->second);
    }
  }
}

}  // namespace

void find_lost_change_tracking(const Deployment& deployment, const Removals& removals, std::vector<Finding>& findings) {
  UntrackedByName untracked = find_untracked(deployment);
  if (untracked.empty()) return;
  add_tables(deployment, removals, untracked);
  add_streams(deployment, removals, untracked);
  for (auto& [name, source] : untracked) {
    if (source.is_restored || source.readers.empty()) continue;
    const auto may_recover = [&](const Object* reader) { return source.replaced && may_be_remade(*reader); };
    const Object& first = *source.readers.front();
    const std::size_t others = source.readers.size() - 1;
    Finding& finding = findings.emplace_back(
        finding_about(first, "change-tracking-lost", Confidence::likely,
                      fmt("{}, so {}{} {}",
                          source.replaced ? fmt("`{}` is replaced without CHANGE_TRACKING = TRUE", name.text())
                                          : fmt("change tracking is switched off on `{}`", name.text()),
                          first.quoted(), others > 0 ? fmt(" and {} more", others) : "",
                          first.kind == Kind::stream ? "will go stale" : "will stop refreshing")));
    finding.severity = std::ranges::any_of(source.readers, may_recover) ? Severity::warning : Severity::error;
    finding.span = source.cause;
    for (const Object* reader : source.readers) finding.also.push_back({reader->span, "needs change tracking on it"});
  }
}

}  // namespace dtplan::change

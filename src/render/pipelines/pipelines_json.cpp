#include <array>

#include "render/json_parts.h"
#include "render/json_stream.h"
#include "render/pipelines/pipelines.h"

namespace dtplan::render {
namespace {

using analysis::Analysis;
using catalog::Object;

Json name_or_null(const Object* object) { return object ? text_or_null(object->name.text()) : Json(); }

Json stream_json(const Analysis& analysis, const Object& stream) {
  const StreamView view(analysis, stream);
  Json object = identity_json(analysis, stream);
  add_fields(object, {{"state", stream.dropped ? "dropped" : "active"},
                      {"mode", view.mode},
                      {"source", name_or_null(view.source)},
                      {"consumers", names_of(view.consumers)},
                      {"stale_after_seconds", view.stale_after_seconds()},
                      {"longest_gap_seconds", view.longest_gap_seconds}});
  return object;
}

Json task_json(const TaskView& view) {
  const catalog::Task& task = *view.object.task;
  const pipelines::Accessed accessed = view.accessed();
  Json object = identity_json(view.analysis, view.object);
  add_fields(object, {{"state", view.state()},
                      {"schedule", view.schedule()},
                      {"triggered", view.task.trigger_seconds.has_value()},
                      {"after", task.finalizes ? std::vector<std::string>() : names_of(view.parents())},
                      {"finalizes", name_or_null(task.finalizes ? task.finalizes->object : nullptr)},
                      {"root", name_or_null(task.root)},
                      {"when_streams", names_of(view.gates())},
                      {"reads", names_of(accessed.reads)},
                      {"consumes", names_of(accessed.consumes)},
                      {"writes", names_of(accessed.writes)},
                      {"calls", names_of(accessed.calls)},
                      {"opaque", view.run.is_opaque()},
                      {"warehouse", view.warehouse()},
                      {"serverless", !view.task.warehouse},
                      {"interval_seconds", view.result.spacing},
                      {"runs_per_month", null_unless(view.credits.has_value(), view.result.runs)},
                      {"run_seconds", null_unless(view.result.spacing.has_value(), view.result.seconds)},
                      {"credits_per_month", view.credits}});
  return object;
}

Json stored_json(const StoredView& view) {
  const auto clone_of = view.stored.clone_of;
  const auto& loads_every = view.known.loads_every_seconds;
  Json object = identity_json(view.analysis, view.object);
  add_fields(object, {{"type", view.type()},
                      {"retention_days", view.retention_days()},
                      {"fail_safe_days", view.stored.fail_safe_days},
                      {"clone_of", text_or_null(clone_of ? view.analysis.pipeline.sources[*clone_of].name.text() : "")},
                      {"written_by", names_of(view.writers)},
                      {"loads_every_seconds", null_unless(loads_every != schedule::never, loads_every)},
                      {"storage_bytes", to_json(view.storage)},
                      {"storage_dollars_per_month", view.dollars()}});
  return object;
}

Json offer_json(const analysis::Offer& offer) {
  constexpr std::array shapes = {"rebuild", "append", "latest_row"};
  const pipelines::Conversion& conversion = offer.conversion;
  return object_of({{"task", conversion.task->name.text()},
                    {"table", conversion.target->name.text()},
                    {"shape", shapes[static_cast<std::size_t>(conversion.shape)]},
                    {"sql", offer.statement},
                    {"verdict", to_string(offer.verdict)},
                    {"refresh_mode", null_unless(offer.refresh_mode.has_value(), predicted_mode(offer))},
                    {"confidence", to_string(offer.confidence)},
                    {"why_not_incremental", text_or_null(offer.why_not_incremental)},
                    {"task_credits_per_month", offer.task_credits},
                    {"dynamic_table_credits_per_month", offer.table_credits},
                    {"differences", conversion.differences}});
}

Json subject_fields(const Analysis& analysis, const Object& subject) {
  if (subject.kind == catalog::Kind::stream) return stream_json(analysis, subject);
  if (subject.kind != catalog::Kind::task) {
    const auto source = stored_index(analysis, subject);
    return source ? stored_json(StoredView(analysis, *source)) : identity_json(analysis, subject);
  }
  const TaskView view(analysis, task_index(analysis, subject));
  const analysis::Fit& fit = view.fit;
  Json object = task_json(view);
  add_fields(object, {{"stays_a_task_because", text_or_null(fit ? "" : fit.error())},
                      {"conversion", fit ? offer_json(*fit) : Json()}});
  return object;
}

}  // namespace

Json identity_json(const Analysis& analysis, const Object& object) {
  const Span span = object.defined ? object.span : Span{};
  return object_of({{"project", analysis.projects[object.session.project].root},
                    {"name", object.name.text()},
                    {"file", span ? text_or_null(span.file->path()) : Json()},
                    {"line", span ? Json(span.file->position(span.begin).line) : Json()}});
}

void write_pipelines(JsonStream& document, const Analysis& analysis) {
  document.add_array("streams", listed_streams(analysis),
                     [&](const Object* stream) { return stream_json(analysis, *stream); });
  document.add_array("tasks", listed_tasks(analysis),
                     [&](std::size_t task) { return task_json(TaskView(analysis, task)); });
  document.add_array("tables", listed_stored(analysis),
                     [&](std::size_t source) { return stored_json(StoredView(analysis, source)); });
}

Json conversions_json(const Analysis& analysis) {
  return array_of(analysis.conversions->offered,
                  [&](std::size_t task) { return offer_json(*analysis.conversions->fits[task]); });
}

std::string subject_json(const Analysis& analysis, const Object& subject) {
  const char* kind = subject.kind == catalog::Kind::task     ? "task"
                     : subject.kind == catalog::Kind::stream ? "stream"
                                                             : "table";
  Json document = object_of({{"schema_version", schema_version}, {"kind", kind}});
  document.update(subject_fields(analysis, subject));
  add_fields(document, {{"coverage", to_json(analysis.coverage)}});
  return to_text(document);
}

}  // namespace dtplan::render

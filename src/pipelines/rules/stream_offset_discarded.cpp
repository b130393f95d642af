#include "base/placeholder.h"
#include "pipelines/rule.h"
#include "pipelines/streams.h"

namespace dtplan::pipelines {
namespace {

void report_replaced_by_task(const Check& check, const Object& task, const Step& step) {
  if (!step.made || step.made->kind != Kind::stream || !starts_from_now(*step.made) || !step.made->written->or_replace)
    return;
  const Object& stream = *step.targets.front().object;
  const Run& run = *check.dataflow.run_of(task);
  if (!stream.defined) return;
  // If an earlier step replaced or dropped the source, the stream is stale already, and replacing it loses nothing.
  const std::vector<const Object*> tables = tables_under(stream, check.dataflow);
  const auto may_be_source = [&](const Access& target) {
    const Kind kind = target.object->kind;
    const auto may_be_it = [&name = target.object->name.object](const Object* table) {
      return table->name.object == name || name.empty() || has_placeholder(name) || has_placeholder(table->name.object);
    };
    return kind == Kind::view || kind == Kind::schema || kind == Kind::database || tables.empty() ||
           std::ranges::any_of(tables, may_be_it);
  };
  const auto removes_source = [&](const Step& earlier) {
    return earlier.removes() && (earlier.targets.empty() || std::ranges::any_of(earlier.targets, may_be_source));
  };
  if (std::any_of(run.steps.data(), &step, removes_source)) return;
  // Only a warning, since replacing a stream is a common way to empty it on purpose.
  check
      .warning(likely, task, step.head,
               fmt("each run of {} replaces the stream {}, and loses the changes that it holds", task.quoted(),
                   stream.quoted()))
      .trail = step.calls;
}

}  // namespace

void stream_offset_discarded(const Check& check) {
  for (const Object& stream : check.catalog.all()) {
    if (stream.kind != Kind::stream || !stream.defined || stream.local || stream.position.applied) continue;
    if (!stream.written->or_replace || !starts_from_now(stream)) continue;
    const Span head = cover(stream.written->or_replace, stream.span);
    const Object* old = stream.replaced;
    if (old && old->defined && old->kind == Kind::stream && old->position.precedes(stream.position) &&
        was_working(*old, stream.position)) {
      const bool runs_once =
          stream.deployment() != project::Deployment::repeatable || old->session.script == stream.session.script;
      check
          .error_if(runs_once, certain, stream, head,
                    fmt("replacing the stream {} loses the changes that it has not yet delivered", stream.quoted()))
          .trail.push_back({old->span, "first created here"});
    } else if (stream.deployment() == project::Deployment::always) {
      check.error(certain, stream, head,
                  fmt("every deployment replaces the stream {}, and loses the changes that it holds", stream.quoted()));
    }
  }
  check.for_each_task_step([&](const Object& task, const Step& step) { report_replaced_by_task(check, task, step); });
}

}  // namespace dtplan::pipelines

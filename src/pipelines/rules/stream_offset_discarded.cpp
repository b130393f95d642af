#include "pipelines/rule.h"
#include "pipelines/streams.h"

namespace dtplan::pipelines {
namespace {

void report_replaced_by_task(const Check& check, const Object& task, const Act& act) {
  if (!act.made || act.made->kind != Kind::stream || !starts_from_now(*act.made) || !act.made->create->or_replace)
    return;
  const Object& stream = *act.targets.front().object;
  const Run& run = *check.world.run_of(task);
  // After its source is replaced there is no offset left to lose.
  const bool source_went = std::any_of(run.acts.data(), &act, [](const Act& earlier) { return earlier.removes(); });
  if (!stream.defined || source_went) return;
  check
      .error(likely, task, act.head,
             fmt("each run of {} replaces the stream {}, and loses the changes that it holds", task.quoted(),
                 stream.quoted()))
      .trail = act.calls;
}

}  // namespace

void stream_offset_discarded(const Check& check) {
  for (const Object& stream : check.world.objects) {
    if (stream.kind != Kind::stream || !stream.defined || stream.local || stream.site.applied) continue;
    if (!stream.create->or_replace || !starts_from_now(stream)) continue;
    const Span head = cover(stream.create->or_replace, stream.span);
    const Object* old = stream.replaced;
    if (old && old->defined && old->kind == Kind::stream && old->site.precedes(stream.site) &&
        was_working(*old, stream.site)) {
      const bool runs_once = stream.site.deployment() != project::Deployment::repeatable ||
                             old->site.session.script == stream.site.session.script;
      check
          .error(certain_if(runs_once), stream, head,
                 fmt("replacing the stream {} loses the changes that it has not yet delivered", stream.quoted()))
          .trail.push_back({old->span, "first created here"});
    } else if (stream.site.deployment() == project::Deployment::always) {
      check.error(certain, stream, head,
                  fmt("every deployment replaces the stream {}, and loses the changes that it holds", stream.quoted()));
    }
  }
  check.for_each_task_act([&](const Object& task, const Act& act) { report_replaced_by_task(check, task, act); });
}

}  // namespace dtplan::pipelines

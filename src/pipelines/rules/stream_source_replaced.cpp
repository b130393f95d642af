#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

std::string source_in_words(const Object& stream, const Object& removed) {
  const Object* source = stream.source->object;
  const bool is_direct = source == &removed || source->current.object == &removed;
  return fmt("{}, {} the stream {},", removed.quoted(), is_direct ? "the source of" : "under the view of",
             stream.quoted());
}

bool report_replaced_by_script(const Check& check, const Object& stream) {
  for (const Link& link : stream.bound) {
    const Removal* removal = link.object->removed_after(stream.position);
    if (!removal) continue;
    // Unless the stream is in a versioned migration, another script that replaces its source may not run after it: a
    // repeatable migration runs again only when it is edited. That case is only a warning.
    const bool may_not_rerun =
        removal->script != stream.session.script && stream.deployment() != project::Deployment::versioned;
    const std::string source = removal->how == Removal::How::swapped ? "the source of the stream " + stream.quoted()
                                                                     : source_in_words(stream, *link.object);
    check
        .error_if(!may_not_rerun, std::max(link.match, certain_if(link.object->defined)), stream, removal->span,
                  fmt("{} is {}, which leaves the stream stale for good", source, to_string(removal->how)))
        .trail.push_back({stream.source->span, "the stream still points to the old object"});
    return true;
  }
  return false;
}

void report_replaced_by_runs(const Check& check, const Object& stream, const Link& link) {
  const Object& table = *link.object;
  if (table.defined && table.session.script != stream.session.script && table.written &&
      (table.session.script->replaced_on_every_run ||
       (table.deployment() == project::Deployment::always && table.written->or_replace)) &&
      stream.deployment() != project::Deployment::always) {
    check
        .error(likely, stream, stream.source->span,
               fmt("{} is replaced on every deployment, which leaves the stream stale", source_in_words(stream, table)))
        .also.push_back({table.span, "replaced on every deployment"});
  }
  for (const Use& use : check.dataflow.removers(table)) {
    const Run& run = *use.run;
    if (!run.is_task() && (run.owner || !stream.position.precedes(run.position))) continue;
    for (const Step& step : run.steps) {
      const auto target = std::ranges::find(step.targets, &table, &Access::object);
      if (!step.removes() || target == step.targets.end() || is_remade(run, step, stream)) continue;
      const std::string_view how = step.effect == Effect::replaces ? "replaced"
                                   : step.effect == Effect::drops  ? "dropped"
                                                                   : "swapped";
      // Code that could not be traced may create the stream again.
      check
          .error_if(!run.is_opaque() && !stream.contested,
                    std::max({link.match, target->match, certain_if(!step.conditional)}), stream, step.head,
                    fmt("{} is {} {}, which leaves the stream stale for good", source_in_words(stream, table), how,
                        run.owner ? "by the task " + run.owner->quoted() : "when this runs"))
          .trail = step.calls;
      break;
    }
  }
}

}  // namespace

void stream_source_replaced(const Check& check) {
  for (const Object* stream : check.catalog.streams()) {
    if (stream->dropped || !stream->source || report_replaced_by_script(check, *stream)) continue;
    const Link source = source_of(*stream);
    report_replaced_by_runs(check, *stream, source);
    for (const Link& link : check.dataflow.under(*source.object)) report_replaced_by_runs(check, *stream, link);
  }
}

}  // namespace dtplan::pipelines

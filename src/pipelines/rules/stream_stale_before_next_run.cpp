#include "pipelines/rule.h"

namespace dtplan::pipelines {

void stream_stale_before_next_run(const Check& check) {
  for (const Object* stream : check.world.streams) {
    const Window window = window_of(*stream, check.world);
    if (stream->gone || !window.days.known) continue;
    const Object* keenest = nullptr;  // of several consumers, the one that comes soonest keeps it fresh
    double gap = 0;
    bool unbounded = false;
    for (const Use& use : check.world.consumers(*stream)) {
      if (!use.run->is_task()) continue;
      const Object* driver = driver_of(*use.run->owner);
      const Cadence* cadence = driver ? driver->task->cadence : nullptr;
      unbounded |= !cadence;
      if (!cadence || (keenest && cadence->longest_gap_seconds >= gap)) continue;
      keenest = driver;
      gap = cadence->longest_gap_seconds;
    }
    if (!keenest || unbounded || gap < window.days.days * seconds_per_day) continue;
    Finding& finding = check.error(
        std::max(window.days.confidence(), source_of(*stream).match), *stream, keenest->options.find("SCHEDULE")->span,
        fmt("the stream {} goes stale after {}, but up to {} pass between runs of {}", stream->quoted(),
            describe_days(window.days.days), describe_days(gap / seconds_per_day), keenest->quoted()));
    if (window.days.set_at) finding.also.push_back({window.days.set_at, "sets the stream's window"});
  }
}

}  // namespace dtplan::pipelines

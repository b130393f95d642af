#include <unordered_set>

#include "pipelines/rule.h"

namespace dtplan::pipelines {

void task_missing_stream_gate(const Check& check) {
  std::unordered_set<const Object*> gated;
  for (const Object* task : check.world.task_order) {
    const Object& driver = *driver_of(*task);
    const auto is_gated = [&](const Object* parent) { return gated.contains(parent) || !parent->defined; };
    if (!task->task->gates.empty() || !driver.task->gates.empty() ||
        std::ranges::any_of(task->task->parents, is_gated)) {
      gated.insert(task);
      continue;
    }
    if (task->gone || !driver.options.find("SCHEDULE")) continue;
    for (const Act& act : check.world.run_of(*task)->acts) {
      const auto stream =
          std::ranges::find(act.reads, Kind::stream, [](const Touch& read) { return read.object->kind; });
      if (!act.consumes || stream == act.reads.end()) continue;
      check.note(stream->match, *task, task->span,
                 fmt("the task {} runs and is billed even when the stream {} is empty", task->quoted(),
                     stream->object->quoted()));
      break;
    }
  }
}

}  // namespace dtplan::pipelines

#include <unordered_set>

#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

// Whether the task or one below it consumes the stream, or may do so out of sight.
bool may_consume_below(const World& world, const Object& top, const Object& stream) {
  std::unordered_set<const Object*> consumers;
  for (const Use& use : world.consumers(stream)) consumers.insert(use.run->owner);
  std::vector<const Object*> pending = {&top};
  std::unordered_set<const Object*> seen;
  while (!pending.empty()) {
    const Object* task = pending.back();
    pending.pop_back();
    if (!seen.insert(task).second) continue;
    if (consumers.contains(task) || world.run_of(*task)->is_opaque()) return true;
    pending.append_range(task->task->children);
  }
  return false;
}

}  // namespace

void task_when_stream_not_consumed(const Check& check) {
  for (const Object* task : check.world.tasks) {
    for (const Link& gate : task->task->gates) {
      const Object& stream = *gate.object;
      if (task->gone || has_placeholder(stream.name.object) || may_consume_below(check.world, *task, stream)) continue;
      // A view that the project does not define may read it, and a namesake may be the one that is meant.
      const auto may_hide_it = [&](const Act& act) {
        return act.consumes && std::ranges::any_of(act.reads, [&](const Touch& read) {
                 return !read.object->defined || read.object->name.object == stream.name.object;
               });
      };
      const bool is_sure =
          stream.defined && !task->contested && std::ranges::none_of(check.world.run_of(*task)->acts, may_hide_it);
      check.warning(std::max(gate.match, certain_if(is_sure)), *task, gate.span,
                    fmt("the task {} waits for data in {} but does not consume it, so WHEN can stay true",
                        task->quoted(), stream.quoted()));
    }
  }
}

}  // namespace dtplan::pipelines

#include <unordered_set>

#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

class ConsumersBelow {
 public:
  explicit ConsumersBelow(const Dataflow& dataflow) : dataflow_(dataflow), unseen_(tasks_above_unseen_work(dataflow)) {}

  // Whether the task or a descendant consumes the stream, or runs untraced code that might.
  bool may_consume(const Object& top, const Object& stream) {
    if (unseen_.contains(&top)) return true;
    const auto [entry, is_new] = consumers_.try_emplace(&stream);
    std::unordered_set<std::size_t>& consumers = entry->second;
    if (is_new) {
      for (const Use& use : dataflow_.consumers(stream)) {
        if (use.run->is_task()) consumers.insert(use.run->owner->id);
      }
    }
    if (consumers.empty() || consumers.contains(top.id)) return !consumers.empty();
    // Stop at Snowflake's limit on the size of a graph. The rule task-graph-invalid reports a larger one.
    const auto below =
        dataflow_.catalog.graph().reach({&top.id, 1}, {.along = Edge::Kind::parent, .most = most_tasks_in_graph + 1});
    return below.size() > most_tasks_in_graph ||
           std::ranges::any_of(below, [&](std::size_t task) { return consumers.contains(task); });
  }

 private:
  const Dataflow& dataflow_;
  std::unordered_set<const Object*> unseen_;
  std::unordered_map<const Object*, std::unordered_set<std::size_t>> consumers_;  // by stream
};

}  // namespace

// Never certain: the task still does its work, and an outside program may consume the stream.
void task_when_stream_not_consumed(const Check& check) {
  ConsumersBelow below(check.dataflow);
  for (const Object* task : check.catalog.tasks()) {
    for (const Gate& gate : check.catalog.gates(*task)) {
      const Object& stream = *gate.object;
      if (task->dropped || has_placeholder(stream.name.object) || below.may_consume(*task, stream)) continue;
      check.warning(likely, *task, gate.span,
                    fmt("the task {} waits for data in {} but does not consume it, so the stream can stay full and "
                        "start it again and again",
                        task->quoted(), stream.quoted()));
    }
  }
}

}  // namespace dtplan::pipelines

#include <unordered_set>

#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

// The streams tested by the WHEN of a task that, itself or through a descendant, runs code that could not be traced.
std::unordered_set<const Object*> gates_of_opaque_graphs(const Dataflow& dataflow) {
  std::unordered_set<const Object*> gates;
  for (const Object* task : tasks_above_unseen_work(dataflow)) {
    for (const Gate& gate : dataflow.catalog.gates(*task)) gates.insert(gate.object);
  }
  return gates;
}

}  // namespace

// Never certain: a program outside the repository may consume it.
void stream_never_consumed(const Check& check) {
  const auto excused = gates_of_opaque_graphs(check.dataflow);
  // `RAW.S` and `DB.RAW.S` may be the same stream, so if one is consumed, the other is not reported.
  std::set<std::pair<Name, bool>> consumed;
  const auto tail = [](const Object& stream) {
    return Name{.schema = stream.name.schema, .object = stream.name.object};
  };
  for (const Object* stream : check.catalog.streams()) {
    if (!check.dataflow.consumers(*stream).empty()) consumed.emplace(tail(*stream), stream->name.database.empty());
  }
  for (const Object* stream : check.catalog.streams()) {
    if (consumed.contains({tail(*stream), !stream->name.database.empty()})) continue;
    if (stream->dropped || !check.dataflow.consumers(*stream).empty() || excused.contains(stream) ||
        check.dataflow.unseen_words.contains(upper(stream->name.object))) {
      continue;
    }
    const Days window = window_of(*stream, check.dataflow).days;
    check.warning(likely, *stream, stream->span,
                  fmt("nothing consumes the stream {}, so it goes stale{}", stream->quoted(),
                      window.known ? " after " + describe_days(window.days) : ""));
  }
}

}  // namespace dtplan::pipelines

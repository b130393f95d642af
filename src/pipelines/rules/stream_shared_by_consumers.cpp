#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

// The consuming tasks that could be deployed together. Projects built on one core project are usually deployed apart,
// and may override its tasks. So this takes the tasks of the stream's own project, and those with new names from just
// one other project.
std::vector<Use> consuming_tasks(const Dataflow& dataflow, const Object& stream) {
  std::vector<Use> uses;
  std::set<std::string> names;
  std::optional<std::size_t> other;
  for (const bool own : {true, false}) {
    for (const Use& use : dataflow.consumers(stream)) {
      const std::size_t project = use.run->session->project;
      if (!use.run->is_task() || (project == stream.session.project) != own) continue;
      const bool is_new = names.insert(use.run->owner->name.object).second;
      if (!own && (!is_new || other.value_or(project) != project)) continue;
      if (!own) other = project;
      uses.push_back(use);
    }
  }
  return uses;
}

}  // namespace

void stream_shared_by_consumers(const Check& check) {
  for (const Object& stream : check.catalog.all()) {
    if (stream.kind != Kind::stream || stream.dropped) continue;
    std::vector<Use> uses = consuming_tasks(check.dataflow, stream);
    // A task that was suspended on purpose has probably been retired in favour of the other.
    const auto retired =
        std::ranges::stable_partition(uses, [](const Use& use) { return !use.run->owner->task->suspended_at; });
    if (uses.size() < 2) continue;
    const bool both_run = !stream.contested && uses.size() - retired.size() >= 2 && !uses[0].run->owner->contested &&
                          !uses[1].run->owner->contested &&
                          uses[0].run->session->project == uses[1].run->session->project;
    const Object& second = *uses[1].run->owner;
    const std::string tasks = uses.size() == 2
                                  ? fmt("{} and {}", uses[0].run->owner->quoted(), second.quoted())
                                  : fmt("{} and {} more tasks", uses[0].run->owner->quoted(), uses.size() - 1);
    Finding& finding =
        check.error_if(both_run, std::max(uses[0].access->match, uses[1].access->match), stream, uses[1].access->span,
                       fmt("{} consume the stream {}, so each sees only some changes", tasks, stream.quoted()));
    finding.label = "consumed by " + second.quoted();
    finding.trail = uses[1].step->calls;
    for (const Use& use : uses) {
      if (&use != &uses[1]) finding.also.push_back({use.access->span, "consumed by " + use.run->owner->quoted()});
    }
  }
}

}  // namespace dtplan::pipelines

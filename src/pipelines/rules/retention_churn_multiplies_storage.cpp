#include <cmath>

#include "pipelines/rule.h"

namespace dtplan::pipelines {
// Never certain: it is advice about cost.
void retention_churn_multiplies_storage(const Check& check) {
  constexpr double most_copies = 30;

  std::set<std::pair<const Object*, const Object*>> reported;
  check.for_each_task_step([&](const Object& task, const Step& step) {
    const Object* driver = driver_of(task);
    if (!driver || !driver->task->cadence || (step.effect != Effect::rewrites && step.effect != Effect::replaces))
      return;
    if (!task.task->started && task.task->suspended_at) return;
    if (step.conditional) return;  // nothing says how often it runs
    const Access& target = step.targets.front();
    const Object& table = step.made ? *step.made : definition_of(*target.object, check.dataflow);
    if (table.kind != Kind::table || !table.defined || table.is_temporary()) return;
    if (step.made && step.made->written->is_clone) return;  // it copies no data
    const Days kept = check.catalog.hierarchy().retention_of(table);
    const int fail_safe = fail_safe_days(table, check.dataflow);
    const double runs = driver->task->cadence->runs_per_day;
    const double copies = runs * (kept.days + fail_safe);
    if (!kept.known || copies < most_copies || !reported.emplace(&task, target.object).second) return;
    check
        .warning(likely, task, step.head,
                 fmt("{} rewrites {} on every run, so about {} old copies are stored", task.quoted(), table.quoted(),
                     std::round(copies)))
        .label = fmt("each is kept for {} of Time Travel and {} of fail-safe",
                     counted(static_cast<std::size_t>(kept.days), "day"), fail_safe);
  });
}

}  // namespace dtplan::pipelines

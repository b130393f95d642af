#include <cmath>
#include <unordered_set>

#include "pipelines/rule.h"

namespace dtplan::pipelines {
namespace {

// A WHEN on the task or above it may skip most runs.
std::unordered_set<const Object*> conditional_tasks(const World& world) {
  std::unordered_set<const Object*> found;
  for (const Object* task : world.task_order) {
    if (task->task->when ||
        std::ranges::any_of(task->task->parents, [&](const Object* parent) { return found.contains(parent); }))
      found.insert(task);
  }
  return found;
}

}  // namespace

void retention_churn_multiplies_storage(const Check& check) {
  constexpr double most_copies = 30;
  const auto conditional = conditional_tasks(check.world);
  std::set<std::pair<const Object*, const Object*>> reported;
  check.for_each_task_act([&](const Object& task, const Act& act) {
    const Object* driver = driver_of(task);
    if (!driver || !driver->task->cadence || (act.effect != Effect::rewrites && act.effect != Effect::replaces)) return;
    const Touch& target = act.targets.front();
    const Object& table = act.made ? *act.made : definition_of(*target.object, check.world);
    if (table.kind != Kind::table || !table.defined || table.temporary) return;
    if (act.made && act.made->create->is_clone) return;  // it copies no data
    const Days kept = retention_of(table, check.world);
    const int fail_safe = fail_safe_days(table, check.world);
    const double runs = driver->task->cadence->runs_per_day;
    const double copies = runs * (kept.days + fail_safe);
    if (!kept.known || copies < most_copies || !reported.emplace(&task, target.object).second) return;
    // A schema that the project does not define may be transient.
    const Name schema{.database = table.name.database, .object = table.name.schema};
    const Object* holder = check.world.index.find({Kind::schema, schema, &table.site.session}).object;
    const bool schema_is_known = schema.object.empty() || schema.object == "PUBLIC" || (holder && holder->defined);
    const bool is_sure = !act.conditional && !conditional.contains(&task) && schema_is_known &&
                         (kept.set_at || runs * fail_safe >= most_copies);
    check
        .warning(std::max(target.match, certain_if(is_sure)), task, act.head,
                 fmt("{} rewrites {} on every run, so about {} old copies are stored", task.quoted(), table.quoted(),
                     std::round(copies)))
        .label = fmt("each is kept for {} of Time Travel and {} of fail-safe",
                     counted(static_cast<std::size_t>(kept.days), "day"), fail_safe);
  });
}

}  // namespace dtplan::pipelines

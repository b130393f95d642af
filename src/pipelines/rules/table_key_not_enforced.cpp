#include "pipelines/rule.h"

namespace dtplan::pipelines {

void table_key_not_enforced(const Check& check) {
  std::set<std::pair<const Object*, const Object*>> decided;  // (task, table): already rewritten or reported
  check.for_each_task_step([&](const Object& task, const Step& step) {
    for (const Access& target : step.targets) {
      const bool appends = step.effect == Effect::appends && step.dml && step.dml->verb == ast::Dml::Verb::insert;
      if (!appends && step.effect != Effect::rewrites && step.effect != Effect::replaces) continue;
      const Object& table = *target.object;
      if (!decided.emplace(&task, &table).second || !appends || table.kind != Kind::table || !table.has_key()) continue;
      check
          .note(target.match, task, step.head,
                fmt("{} appends to {}, whose key Snowflake does not enforce", task.quoted(), table.quoted()))
          .trail = step.calls;
    }
  });
}

}  // namespace dtplan::pipelines

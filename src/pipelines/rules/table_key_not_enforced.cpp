#include "pipelines/rule.h"

namespace dtplan::pipelines {

void table_key_not_enforced(const Check& check) {
  std::set<std::pair<const Object*, const Object*>> settled_pairs;  // emptied first, or reported
  check.for_each_task_act([&](const Object& task, const Act& act) {
    for (const Touch& target : act.targets) {
      const bool appends = act.effect == Effect::appends && act.dml && act.dml->verb == ast::Dml::Verb::insert;
      if (!appends && act.effect != Effect::rewrites && act.effect != Effect::replaces) continue;
      const Object& table = *target.object;
      if (!settled_pairs.emplace(&task, &table).second || !appends || table.kind != Kind::table || !table.has_key)
        continue;
      check
          .note(target.match, task, act.head,
                fmt("{} appends to {}, whose key Snowflake does not enforce", task.quoted(), table.quoted()))
          .trail = act.calls;
    }
  });
}

}  // namespace dtplan::pipelines

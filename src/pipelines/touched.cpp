#include "pipelines/touched.h"
#include <set>

namespace dtplan::pipelines {

Touched touched_by(const Run& run) {
  Touched touched;
  std::set<std::pair<const void*, const Object*>> seen;
  const auto add = [&](std::vector<const Object*>& list, const Object* object) {
    if (!object->local && object->kind != Kind::view && seen.emplace(&list, object).second) list.push_back(object);
  };
  for (const Act& act : run.acts) {
    if (act.within && act.within != run.owner) add(touched.calls, act.within);
    for (const Touch& read : act.reads)
      add(act.consumes && read.object->kind == Kind::stream ? touched.consumes : touched.reads, read.object);
    if (act.stage && act.stage->kind == Kind::stage)
      add(act.dml->verb == ast::Dml::Verb::unload ? touched.writes : touched.reads, act.stage);
    for (const Touch& target : act.targets) {
      if (act.effect != Act::Effect::none && target.object->is_table()) add(touched.writes, target.object);
    }
  }
  std::erase_if(touched.reads, [&](const Object* read) { return seen.contains({&touched.consumes, read}); });
  return touched;
}

}  // namespace dtplan::pipelines

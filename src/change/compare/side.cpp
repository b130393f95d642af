#include "change/compare/side.h"
#include "base/text.h"
#include "model/tasks.h"

namespace dtplan::change {
namespace {

// Tables, views and streams share one namespace. Functions are also told apart by their parameters.
std::string key_of(const Name& name, const Object& object) {
  const auto space = static_cast<char>(object.kind <= catalog::Kind::stream ? catalog::Kind::table : object.kind);
  return space + name.database + '\0' + name.schema + '\0' + name.object + (object.is_temporary() ? '\1' : '\0') +
         join(object.parameter_types, ",");
}

}  // namespace

Name first_name_of(const Object& object) {
  return object.session.qualified(object.written ? object.written->name : object.define->name, object.kind);
}

Side::Side(const analysis::Analysis& given)
    : analysis(given),
      catalog(given.compilation->catalog),
      resolved(given.compilation->resolved),
      objects_(catalog.id_limit()),
      tables_(catalog.id_limit()),
      actions_(catalog.id_limit()) {
  for (const catalog::Action& action : catalog.actions()) {
    using Verb = catalog::Action::Verb;
    if (!action.target.object || action.verb == Verb::create) continue;
    auto& actions = actions_[action.target.object->id];
    if (action.verb != Verb::redefine) {
      actions.push_back(&action);
      continue;
    }
    std::erase_if(actions,
                  [&](const catalog::Action* old) { return old->position.history == action.position.history; });
  }
  for (const model::Table& table : given.pipeline.tables) tables_[table.object] = &table;
  for (const model::Task& task : model::tasks_of(given.pipeline).all) {
    if (task.state == model::State::active) running_tasks_.insert(task.object);
  }
  for (const Object* object : catalog.objects()) {
    objects_[object->id] = object;
    if (object->dropped || object->superseded_by) continue;
    everything_.push_back(object);
    if (object->written) live_.push_back(object);
    by_name_[key_of(object->name, *object)].push_back(object);
    by_first_name_[key_of(first_name_of(*object), *object)].push_back(object);
  }
}

const Object* Side::find(const Index& index, const Name& name, const Object& like, const Side& its_side) const {
  const auto found = index.find(key_of(name, like));
  if (found == index.end()) return nullptr;
  for (const Object* candidate : found->second) {
    if (project_of(*candidate) == its_side.project_of(like)) return candidate;
  }
  if (found->second.size() > 1 || this == &its_side) return nullptr;
  // It may have moved to another project, or its project to another folder.
  const Object* only = found->second.front();
  const auto namesakes = its_side.by_name_.find(key_of(name, like));
  return namesakes == its_side.by_name_.end() || namesakes->second.size() == 1 ? only : nullptr;
}

const Object* Side::named(const Name& name, const Object& like, const Side& its_side) const {
  return find(by_name_, name, like, its_side);
}

const Object* Side::created_as(const Name& name, const Object& like, const Side& its_side) const {
  return find(by_first_name_, name, like, its_side);
}

const resolve::Bound* Side::tree_of(const Object& object) const {
  const auto [entry, is_new] = trees_.try_emplace(object.id);
  if (is_new) entry->second = resolved.bind(object);
  return entry->second.get();
}

std::vector<const Object*> Side::definitions_under(const model::Table& table) const {
  std::vector<const Object*> found;
  std::set<std::size_t> seen;
  for (const std::size_t id : analysis.pipeline.dependencies_of(table)) {
    const Object* object = objects_[id];
    if (!object || (object->kind == catalog::Kind::dynamic_table && id != table.object) || !seen.insert(id).second)
      continue;
    if (object->body || (object->has_query() && resolve::query_of(*object))) found.push_back(object);
  }
  return found;
}

}  // namespace dtplan::change

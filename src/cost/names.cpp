#include "cost/names.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/tasks.h"

namespace dtplan::cost {
namespace {

std::string some_of(std::vector<std::string> names) {
  constexpr std::size_t most = 6;
  if (names.size() > most) {
    names[most - 1] = fmt("{} more", names.size() - most + 1);
    names.resize(most);
  }
  return join(names, ", ");
}

}  // namespace

NameIndex NameIndex::of_tables(const model::Pipeline& pipeline) {
  NameIndex index("dynamic table");
  for (std::size_t i = 0; i < pipeline.tables.size(); ++i) {
    const model::Table& table = pipeline.tables[i];
    if (!table.superseded) index.add({table.name, table.project, i});
  }
  return index;
}

NameIndex NameIndex::of_sources(const model::Pipeline& pipeline) {
  NameIndex index("source of a dynamic table");
  for (std::size_t i = 0; i < pipeline.sources.size(); ++i) index.add({pipeline.sources[i].name, {}, i});
  return index;
}

NameIndex NameIndex::of_tasks(const model::Pipeline& pipeline) {
  NameIndex index("task");
  const auto& tasks = model::tasks_of(pipeline).all;
  for (std::size_t i = 0; i < tasks.size(); ++i) index.add({tasks[i].name, {}, i});
  return index;
}

NameIndex NameIndex::of_warehouses(const model::Pipeline& pipeline) {
  NameIndex index("warehouse");
  for (std::size_t i = 0; i < pipeline.warehouses.size(); ++i)
    index.add({{.object = pipeline.warehouses[i].name}, {}, i});
  return index;
}

void NameIndex::add(Object object) {
  by_last_part_[upper(object.name.object)].push_back(objects_.size());
  objects_.push_back(std::move(object));
}

void NameIndex::refuse_unknown(const settings::Placed<Name>& typed) const {
  std::vector<std::string> last_parts;
  last_parts.reserve(objects_.size());
  for (const Object& object : objects_) last_parts.push_back(upper(object.name.object));
  const std::string wanted = upper(typed.value.object);
  const auto near = by_last_part_.contains(wanted) ? std::vector{wanted} : nearest(wanted, last_parts);

  std::vector<std::string> names;
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    if (near.empty() || last_parts[i] == near.front()) names.push_back(objects_[i].name.text());
  }
  const std::string hint = names.empty()  ? "the project has none"
                           : near.empty() ? "it takes the name, or a tail of the name, of one of " + some_of(names)
                                          : fmt("did you mean {}?", some_of(names));
  throw Error(fmt("{}: `{}` matches no {}; {}", typed.place, typed.value.text(), noun_, hint));
}

std::vector<std::size_t> NameIndex::find_deployed(const Name& name, std::string_view project) const {
  const auto found = by_last_part_.find(upper(name.object));
  if (found == by_last_part_.end()) return {};
  std::vector<std::size_t> exact;
  std::vector<std::size_t> tails;
  for (const std::size_t i : found->second) {
    const Object& object = objects_[i];
    if (!project.empty() && project != object.project) continue;
    if (object.name == name) exact.push_back(object.index);
    if (object.name.ends_with(name) || name.ends_with(object.name)) tails.push_back(object.index);
  }
  return tails.size() == 1 ? tails : exact;
}

std::vector<std::size_t> NameIndex::find(const settings::Placed<Name>& typed, std::string_view project,
                                         bool allow_unmatched) const {
  std::vector<const Object*> matches;
  if (const auto found = by_last_part_.find(upper(typed.value.object)); found != by_last_part_.end()) {
    for (const std::size_t i : found->second) {
      const Object& object = objects_[i];
      if (object.name.ends_with(typed.value) && (project.empty() || project == object.project))
        matches.push_back(&object);
    }
  }
  if (matches.empty() && !allow_unmatched) refuse_unknown(typed);
  // A whole name is not ambiguous for also being the tail of a longer one.
  const auto inexact = [&](const Object* object) { return object->name != typed.value; };
  if (!std::ranges::all_of(matches, inexact)) std::erase_if(matches, inexact);

  std::vector<std::size_t> indices;
  std::vector<std::string> names;
  bool ambiguous = false;
  const bool several_projects =
      std::ranges::any_of(matches, [&](const Object* object) { return object->project != matches.front()->project; });
  for (const Object* object : matches) {
    indices.push_back(object->index);
    names.push_back((several_projects ? object->project + ":" : "") + object->name.text());
    ambiguous = ambiguous || names.back() != names.front();
  }
  if (ambiguous) {
    throw Error(fmt("{}: `{}` matches more than one {}; write one of {}", typed.place, typed.value.text(), noun_,
                    some_of(names)));
  }
  return indices;
}

}  // namespace dtplan::cost

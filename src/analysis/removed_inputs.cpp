#include "analysis/removed_inputs.h"

#include <algorithm>

#include "analysis/compilation.h"

namespace dtplan::analysis {

std::map<Name, std::set<Name>> readers_of_removed(const Analysis& before, const Analysis& after,
                                                  const std::function<bool(const Span&)>& is_tried) {
  std::set<Name> live;
  for (const catalog::Object* object : after.compilation->catalog.objects()) {
    if (object->is_live()) live.insert(object->name);
  }
  // The catalog ignores a loose script's DROP of an object that another file defines, since the order of the files is
  // not known. A DROP in the trial's text is meant to run last, so here it does remove the object.
  for (const catalog::Object& object : after.compilation->catalog.all()) {
    const catalog::Object* current = object.current.object;
    const bool is_dropped_here = std::ranges::any_of(object.removals, [&](const catalog::Removal& removal) {
      return removal.how == catalog::Removal::How::dropped && is_tried(removal.span);
    });
    if (is_dropped_here && current && !is_tried(current->span)) live.erase(current->name);
  }
  const catalog::Catalog& earlier = before.compilation->catalog;
  std::set<Name> gone;
  for (const catalog::Object* object : earlier.objects()) {
    if (object->is_live() && (object->is_table() || object->has_query()) && !live.contains(object->name))
      gone.insert(object->name);
  }
  if (gone.empty()) return {};
  std::map<Name, std::set<Name>> readers;
  const auto& objects = after.compilation->catalog.all();
  for (const model::Table& table : after.pipeline.tables) {
    if (!live.contains(table.name) || table.superseded) continue;
    const auto note = [&](const Name& name) {
      if (gone.contains(name)) readers[name].insert(table.name);
    };
    for (const std::size_t id : after.pipeline.dependencies_of(table)) note(objects[id].name);
    for (const model::Input& input : table.inputs) {
      if (input.kind == model::Input::Kind::source) note(after.pipeline.sources[input.index].name);
    }
  }
  return readers;
}

}  // namespace dtplan::analysis

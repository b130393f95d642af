#include <algorithm>

#include <map>
#include "pipelines/replay/settle.h"

namespace dtplan::pipelines {
namespace {

bool takes_the_name(const Object& later, const Object& earlier) {
  if (later.gone != earlier.gone) return earlier.gone;
  if (later.kind != earlier.kind && (later.kind == Kind::dynamic_table || earlier.kind == Kind::dynamic_table))
    return later.kind == Kind::dynamic_table;
  return later.gone || !(later.create ? static_cast<bool>(later.create->if_not_exists) : later.define->guarded);
}

void choose_definitions(World& world) {
  for (Object& object : world.objects) {
    if (!object.defined || (object.gone && project::is_migration(object.site.deployment()))) continue;
    Object* earlier = world.index.same_as(object);
    if (earlier && earlier->site.history != object.site.history) earlier->contested = object.contested = true;
    if (earlier && !takes_the_name(object, *earlier)) continue;
    if (earlier) world.index.remove(*earlier);
    world.index.add(object);
  }
}

void add_remarks(const Object& stand_in, Object& object) {
  if (stand_in.site.history == object.site.history) return;
  if (stand_in.gone) {
    object.contested |= !stand_in.removals.empty();
    return;
  }
  for (const auto& [key, option] : stand_in.options.all()) object.options.set(option, stand_in.site.session);
  object.columns_altered |= stand_in.columns_altered;
  object.has_key |= stand_in.has_key;
  object.grants.append_range(stand_in.grants);
  if (stand_in.clustered) object.clustered = stand_in.clustered;
  if (stand_in.body) object.body = stand_in.body;
  if (!object.task || !stand_in.task) return;
  const Task& said = *stand_in.task;
  Task& task = *object.task;
  task.after.append_range(said.after);
  if (said.finalizes) task.finalizes = said.finalizes;
  if (said.when) task.when = said.when;
  task.started |= said.ever_started;
  task.executed |= said.executed;
  task.enables_dependents |= said.enables_dependents;
}

void match_stand_in(World& world, Object& stand_in) {
  Lookup wanted{stand_in.kind, stand_in.name, &stand_in.site.session};
  if (stand_in.kind == Kind::procedure) wanted.parameter_types = &stand_in.parameter_types;
  const Link found = world.index.find(wanted);
  if (!found.object || (!found.object->defined && found.object->name != stand_in.name)) {
    if (!stand_in.gone) world.index.add(stand_in);
    return;
  }
  stand_in.current = found;
  add_remarks(stand_in, *found.object);
}

void apply_wide_grants(World& world) {
  if (world.wide_grants.empty()) return;
  // By project, kind, whether the holder is a database, and its name.
  std::map<std::tuple<std::size_t, Kind, bool, std::string>, std::vector<Object*>> held;
  for (Object& object : world.objects) {
    if (object.kind != Kind::task && object.kind != Kind::procedure) continue;
    held[{object.site.session.project, object.kind, true, object.name.database}].push_back(&object);
    held[{object.site.session.project, object.kind, false, object.name.schema}].push_back(&object);
  }
  for (const auto& [define, site] : world.wide_grants) {
    const Name holder = qualified(site.session, define->name, define->whole_database ? Kind::database : Kind::schema);
    for (Object* object : held[{site.session.project, kind_of(define->thing), define->whole_database, holder.object}]) {
      if (define->gives_ownership) object->site.role = define->grantee;
      if (!define->gives_ownership) object->grants.push_back({site.statement, define->grantee});
    }
  }
}

}  // namespace

void settle_names(World& world) {
  choose_definitions(world);
  for (std::size_t i = 0, known = world.objects.size(); i < known; ++i) {
    Object& object = world.objects[i];
    if (!object.defined) continue;
    object.current.object = world.index.same_as(object);
    // What a migration dropped is known by a stand-in from then on.
    if (!object.current.object)
      object.current.object = &world.add({.kind = object.kind, .name = object.name, .site = object.site, .gone = true});
    if (object.counts() && object.kind == Kind::task) world.tasks.push_back(&object);
    if (object.counts() && object.kind == Kind::stream) world.streams.push_back(&object);
  }
  for (Object& object : world.objects) {
    if (!object.defined) match_stand_in(world, object);
  }
  apply_wide_grants(world);
  if (world.account) world.account = world.account->current.object;
  for (auto* list : {&world.tasks, &world.streams}) {
    std::ranges::stable_sort(*list, [](const Object* a, const Object* b) {
      return std::tie(a->site.session.project, a->name) < std::tie(b->site.session.project, b->name);
    });
  }
}

}  // namespace dtplan::pipelines

#include "pipelines/retention.h"

#include <algorithm>
#include <ranges>

#include "model/pipeline.h"
#include "sql/options.h"

namespace dtplan::pipelines {
namespace {

constexpr int default_extension_days = 14;

const Object* container(const Object& object, const Object* known, Kind kind, Name name, const World& world) {
  if (known) return known->defined ? known : known->current.object;
  return name.object.empty() ? nullptr : world.index.find({kind, std::move(name), &object.site.session}).object;
}

const Object* database_of(const Object& object, const World& world) {
  return container(object, object.database, Kind::database, {.object = object.name.database}, world);
}

std::vector<const Object*> with_containers(const Object& object, const World& world) {
  const Name schema{.database = object.name.database, .object = object.name.schema};
  std::vector<const Object*> found = {&object, container(object, object.schema, Kind::schema, schema, world),
                                      database_of(object, world), world.account};
  std::erase(found, nullptr);
  return found;
}

Days inherited(const Object& object, const World& world, std::string_view key, int fallback) {
  for (const Object* holder : with_containers(object, world)) {
    const ast::Option* option = holder->options.find(key);
    if (!option) continue;
    const auto days = number_in(*option);
    if (!days) return {.days = fallback, .known = false};
    return {static_cast<int>(std::clamp(*days, 0LL, 90LL)), option->span};
  }
  return {fallback};
}

bool is_shared(const Object& table, const World& world) {
  const Object* database = database_of(table, world);
  return database && database->create && database->create->restored;
}

Window table_window(const Object& table, const World& world, bool extended) {
  const Days kept = retention_of(table, world);
  if (!extended || is_shared(table, world)) return {kept, &table, false};
  const Days extension = inherited(table, world, "MAX_DATA_EXTENSION_TIME_IN_DAYS", default_extension_days);
  Days days = extension.days >= kept.days ? extension : kept;
  days.known = kept.known && extension.known;
  if (!kept.set_at || !extension.set_at) days.set_at = {};
  return {days, &table};
}

}  // namespace

bool is_transient(const Object& object, const World& world) {
  return std::ranges::any_of(with_containers(object, world),
                             [](const Object* holder) { return holder->modifier("TRANSIENT") != nullptr; });
}

Days retention_of(const Object& object, const World& world) {
  Days kept = inherited(object, world, "DATA_RETENTION_TIME_IN_DAYS", 1);
  const auto least = world.account ? world.account->options.number("MIN_DATA_RETENTION_TIME_IN_DAYS") : std::nullopt;
  if (least && *least > kept.days)
    kept = {static_cast<int>(std::min(*least, 90LL)),
            world.account->options.find("MIN_DATA_RETENTION_TIME_IN_DAYS")->span};
  if (!object.temporary && !is_transient(object, world)) return kept;
  return {std::min(kept.days, 1), kept.set_at ? kept.set_at : object.span};
}

int fail_safe_days(const Object& table, const World& world) {
  const bool has_none = table.temporary || table.kind == Kind::hybrid_table || table.kind == Kind::external_table ||
                        (table.create && sql::is_stored_outside(*table.create)) || is_transient(table, world);
  return has_none ? 0 : model::permanent_fail_safe_days;
}

Window window_of(const Object& stream, const World& world) {
  const Object* source = source_of(stream).object;
  if (!source || source->kind == Kind::stage || source->kind == Kind::external_table) return {{.known = false}};
  if (source->kind != Kind::view) return table_window(definition_of(*source, world), world, true);
  std::optional<Window> smallest;
  for (const Link& link : world.under(*source)) {
    if (link.object->kind == Kind::view) continue;
    const Window window = table_window(definition_of(*link.object, world), world, !source->modifier("SECURE"));
    if (window.days.known && (!smallest || window.days.days < smallest->days.days)) smallest = window;
  }
  return smallest.value_or(Window{{.known = false}});
}

const Object& definition_of(const Object& table, const World& world) {
  const Object* made = world.made_for(table);
  return *(made ? made : &table);
}

}  // namespace dtplan::pipelines

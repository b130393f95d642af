#include "resolve/levels.h"

#include "base/parallel.h"
#include "resolve/resolve.h"
#include "sql/ast/walk.h"

namespace dtplan::resolve {
namespace {

using catalog::Object;
using Sources = ShortList<const Object*, 4>;

constexpr std::size_t objects_worth_a_thread = 256;

Sources column_sources(const catalog::Catalog& catalog, const Object& object) {
  Sources sources;
  if (const Object* donor = column_donor(catalog, object)) sources.push_back(donor);
  const ast::Query* query = query_of(object);
  if (!query) return sources;
  ast::Walk walk;
  walk.on_table = [&](const ast::TableReference&, const ast::ObjectName& name) {
    if (const Object* source = catalog.resolve(catalog::Kind::table, name, object).match.object)
      sources.push_back(source);
  };
  walk.over(*query);
  return sources;
}

}  // namespace

const Object* column_donor(const catalog::Catalog& catalog, const Object& object) {
  const ast::Create* create = object.definition;
  if (!create || query_of(object) || object.columns_complete) return nullptr;
  const bool is_on_rows =
      create->source && (create->source_kind.name == "TABLE" || create->source_kind.name == "VIEW" ||
                         create->source_kind.name == "DYNAMIC TABLE");
  const auto& name = is_on_rows || object.kind != catalog::Kind::table ? create->source : create->copy_of;
  if (!name || (create->source && !is_on_rows)) return nullptr;
  const catalog::Match match = catalog.resolve(catalog::Kind::table, *name, object).match;
  return match.confidence == Confidence::certain && match.object != &object ? match.object : nullptr;
}

// Does not recurse, since a long chain of views could overflow the call stack.
std::vector<std::size_t> binding_levels(const catalog::Catalog& catalog, unsigned jobs) {
  const auto& objects = catalog.objects();
  std::vector<Sources> sources(catalog.id_limit());
  parallel_for(objects.size(), at_most(jobs, objects.size() / objects_worth_a_thread),
               [&](std::size_t i) { sources[objects[i]->id] = column_sources(catalog, *objects[i]); });
  std::vector<std::size_t> levels(catalog.id_limit());
  std::vector<bool> entered(catalog.id_limit());
  std::vector<const Object*> path;
  const auto enter = [&](const Object& object) {
    entered[object.id] = true;
    levels[object.id] = query_of(object) || !sources[object.id].empty() ? 1 : 0;
    path.push_back(&object);
  };
  for (const Object* start : objects) {
    if (!entered[start->id]) enter(*start);
    while (!path.empty()) {
      const std::size_t id = path.back()->id;
      if (sources[id].empty()) {
        path.pop_back();
      } else if (!entered[sources[id].back()->id]) {
        enter(*sources[id].back());
      } else {
        levels[id] = std::max(levels[id], levels[sources[id].back()->id] + 1);
        sources[id].pop_back();
      }
    }
  }
  for (const Object* object : objects) {
    if (object->body) levels[object->id] = SIZE_MAX;
  }
  return levels;
}

}  // namespace dtplan::resolve

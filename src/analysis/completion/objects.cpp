#include <set>

#include "analysis/completion/names.h"
#include "knowledge/functions.h"

namespace dtplan::analysis::completion {
namespace {

using catalog::Kind;
using catalog::Object;

struct Candidate {
  const Name* name = nullptr;
  const Object* object = nullptr;  // null for a table that the project does not define
};

std::vector<Candidate> candidates_of(const Site& site, Kind kind) {
  std::vector<Candidate> all;
  for (const Object* object : site.compilation.catalog.objects()) {
    const bool is_wanted = kind == Kind::table ? object->kind <= Kind::stream : object->kind == kind;
    if (is_wanted && object->is_live() && object->name != site.owner.name) all.push_back({&object->name, object});
  }
  if (kind != Kind::table) return all;
  for (const auto& [name, table] : site.compilation.repository.outside.tables) all.push_back({&name});
  return all;
}

// The shortest name that certainly resolves to the candidate from here, or else the shortest that probably does. If the
// user has typed a qualifier, returns only the last part, or "" if that would name something else.
std::string shortest_spelling(const Site& site, Kind kind, const Candidate& candidate, const Offers& offers) {
  const Name& name = *candidate.name;
  std::vector<std::string> parts = site.qualifier;
  parts.push_back(name.object);
  std::string text = offers.last_part(name.object);
  std::string likely;
  while (!text.empty()) {
    const auto found = site.compilation.catalog.resolve(kind, {.parts = parts}, site.owner);
    // The catalog also tries the session's schema, on which a definition in another schema should not rely.
    const bool is_at_home = parts.size() > 1 || name.schema.empty() || name.schema == site.owner.home.schema;
    if (is_at_home && (found.match.object ? found.match.object->name : found.name) == name) {
      if (found.match.confidence == Confidence::certain) return text;
      if (likely.empty()) likely = text;
    }
    const std::string& part = parts.size() == 1 ? name.schema : name.database;
    if (!site.qualifier.empty() || parts.size() == 3 || offers.name(part).empty()) break;
    parts.insert(parts.begin(), part);
    text = fmt("{}.{}", offers.name(part), text);
  }
  return likely;
}

std::string description_of(const Candidate& candidate) {
  const Object* object = candidate.object;
  if (!object) return "table " + candidate.name->text();
  const std::string text = fmt("{} {}", catalog::to_string(object->kind), object->name.text());
  return object->kind == Kind::function ? fmt("{}({})", text, join(object->parameter_types, ", ")) : text;
}

}  // namespace

void offer_objects(const Site& site, Kind kind, Offers& offers) {
  if (site.qualifier.size() > 2) return;
  std::vector<Candidate> candidates = candidates_of(site, kind == Kind::stream ? Kind::table : kind);
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const bool is_elsewhere =
        !site.qualifier.empty() && !site.qualifier.back().empty() && candidate.name->schema != site.qualifier.back();
    return is_elsewhere || !offers.fits(candidate.name->object) ||
           (kind == Kind::stream && (!candidate.object || candidate.object->kind != kind));
  });
  std::ranges::sort(candidates, {}, [&](const Candidate& candidate) {
    const Name& name = *candidate.name;
    return std::tuple(!offers.starts(name.object), name.schema != site.owner.home.schema, std::string_view(name.object),
                      std::string_view(name.schema), std::string_view(name.database), !candidate.object);
  });
  std::set<std::string> spelt;
  for (const Candidate& candidate : candidates) {
    const std::string text = shortest_spelling(site, kind, candidate, offers);
    if (text.empty() || !spelt.insert(text).second) continue;
    offers.add({kind == Kind::function ? Offer::Kind::function : Offer::Kind::table, text,
                offers.last_part(candidate.name->object), description_of(candidate)});
    if (spelt.size() > Offers::most) break;
  }
}

void offer_containers(const Site& site, Kind kind, Offers& offers) {
  if (site.qualifier.size() > (kind == Kind::schema ? 1 : 0)) return;
  const std::string& here = site.qualifier.empty() ? site.owner.home.database : site.qualifier.front();
  std::set<std::string_view> names;
  const auto note = [&](const std::string& database, const std::string& schema) {
    if (kind == Kind::database) {
      names.insert(database);
    } else if (database == here || (site.qualifier.empty() && (database.empty() || here.empty()))) {
      names.insert(schema);
    }
  };
  for (const Object* object : site.compilation.catalog.objects()) {
    const Name& name = object->name;
    if (!object->is_live()) continue;
    note(object->kind == Kind::database ? name.object : name.database,
         object->kind == Kind::schema ? name.object : name.schema);
  }
  for (const auto& [name, table] : site.compilation.repository.outside.tables) note(name.database, name.schema);
  for (const std::string_view name : names)
    offers.add({Offer::Kind::container, offers.last_part(name), "", std::string(catalog::to_string(kind))});
}

void offer_tables(const Site& site, Offers& offers) {
  // In dbt, offer `ref` and `source`: a plain table name would leave the dependency out of dbt's graph.
  if (const project::ModelNames* dbt = site.home.dbt(); dbt && site.qualifier.empty() && !offers.quote()) {
    for (const auto& model : dbt->models) {
      if (model.is_default && !site.home.is_file(model.file) && offers.fits(model.name))
        offers.add({Offer::Kind::table, fmt("{{{{ ref('{}') }}}}", model.name), model.name, model.materialized});
    }
    for (const auto& [key, relation] : dbt->sources)
      offers.add(
          {Offer::Kind::table, fmt("{{{{ source('{}', '{}') }}}}", key.first, key.second), key.second, relation});
    return;
  }
  offer_objects(site, Kind::table, offers);
  offer_containers(site, Kind::schema, offers);
  offer_containers(site, Kind::database, offers);
}

void offer_functions(const Site& site, Offers& offers) {
  offer_objects(site, Kind::function, offers);
  if (offers.quote()) return;
  const std::string qualifier = site.qualifier.empty() ? "" : join(site.qualifier, ".") + '.';
  for (const std::string& name : knowledge::built_in_names()) {
    if (!name.starts_with(qualifier) || !offers.fits(name)) continue;
    const knowledge::Function* function = knowledge::built_in_function(name);
    const bool is_window = function->function_class == knowledge::FunctionClass::window;
    std::string detail = knowledge::is_aggregate(function->function_class) ? "aggregate function"
                         : is_window                                       ? "window function"
                                                                           : "function";
    if (function->type.is_known()) detail += ", " + to_string(function->type);
    offers.add({Offer::Kind::function, offers.keyword(name.substr(qualifier.size())), "", detail});
  }
}

// Most projects use warehouses that they do not define.
std::vector<std::string> warehouses_of(const Compilation& compilation) {
  std::set<std::string> names;
  for (const Object* object : compilation.catalog.objects()) {
    if (object->kind == Kind::warehouse && object->is_live()) names.insert(object->name.object);
    const ast::Option* option = object->option("WAREHOUSE");
    if (option && !option->value.starts_with('$')) names.insert(fold_identifier(option->value));
  }
  return {names.begin(), names.end()};
}

}  // namespace dtplan::analysis::completion

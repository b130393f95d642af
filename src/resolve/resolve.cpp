#include "resolve/resolve.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "resolve/binder.h"

namespace dtplan::resolve {
namespace {

using catalog::Object;

constexpr std::size_t fewest_worth_threads = 32;

void add_table_names(const ast::Query& query, std::vector<const ast::ObjectName*>& names);

void add_table_names(const ast::JoinTree& tree, std::vector<const ast::ObjectName*>& names) {
  for (const ast::Join& join : tree.joins) {
    const auto& source = join.table.source;
    if (const auto* named = std::get_if<ast::NamedTable>(&source)) names.push_back(&named->name);
    if (const auto* derived = std::get_if<ast::DerivedTable>(&source)) add_table_names(*derived->query, names);
    if (const auto* nested = std::get_if<ast::JoinTree>(&source)) add_table_names(*nested, names);
  }
}

// The names that may give the query its columns. Some may be CTEs, which costs nothing but an earlier binding.
void add_table_names(const ast::Query& query, std::vector<const ast::ObjectName*>& names) {
  for (const ast::Cte& cte : query.ctes) add_table_names(*cte.query, names);
  for (const ast::Branch& branch : query.branches) {
    if (const auto* select = std::get_if<std::unique_ptr<ast::Select>>(&branch.body)) {
      add_table_names((*select)->from, names);
    } else {
      add_table_names(*std::get<std::unique_ptr<ast::Query>>(branch.body), names);
    }
  }
}

std::vector<const Object*> column_sources(const catalog::Catalog& catalog, const Object& object) {
  std::vector<const ast::ObjectName*> names;
  if (object.has_query() && object.definition->query) add_table_names(*object.definition->query, names);
  std::vector<const Object*> sources;
  for (const ast::ObjectName* name : names) {
    const Object* source = catalog.resolve(catalog::Kind::table, *name, object).match.object;
    if (source && source->has_query()) sources.push_back(source);
  }
  return sources;
}

// Plain tables are at level 0, and a definition is one above its highest source. No recursion: chains may be long.
std::vector<std::size_t> binding_levels(const catalog::Catalog& catalog) {
  struct Visit {
    const Object* object;
    std::vector<const Object*> sources;
  };
  std::vector<std::size_t> levels(catalog.id_limit());
  std::vector<Visit> path;
  const auto enter = [&](const Object& object) {
    levels[object.id] = 1;
    path.push_back({&object, column_sources(catalog, object)});
  };
  for (const Object* start : catalog.objects()) {
    if (levels[start->id] == 0 && (start->has_query() || start->body)) enter(*start);
    while (!path.empty()) {
      auto& [object, sources] = path.back();
      if (sources.empty()) {
        path.pop_back();
      } else if (levels[sources.back()->id] == 0) {
        enter(*sources.back());
      } else {
        levels[object->id] = std::max(levels[object->id], levels[sources.back()->id] + 1);
        sources.pop_back();
      }
    }
  }
  return levels;
}

}  // namespace

bool Body::is_outermost(std::uint32_t step) const {
  std::uint32_t at = root;
  while (at != step && steps[at].kind == model::Operator::Kind::filter) at = steps[at].children.front();
  return at == step;
}

Resolved::Resolved(const catalog::Catalog& catalog, const settings::Settings& settings, unsigned jobs)
    : catalog_(catalog),
      overrules_(settings.functions),
      definitions_(catalog.id_limit()),
      levels_(binding_levels(catalog)) {
  // By level, and within one in the order of their ids.
  std::vector<std::pair<std::size_t, const Object*>> order;
  order.reserve(catalog.objects().size());
  for (const Object* object : catalog.objects()) order.emplace_back(levels_[object->id], object);
  const auto level = [](const auto& entry) { return entry.first; };
  std::ranges::stable_sort(order, {}, level);
  for (auto first = order.begin(); first != order.end();) {
    const std::span batch(first, std::ranges::upper_bound(first, order.end(), level(*first), {}, level));
    const auto bind = [&](std::size_t i) {
      const Object& object = *batch[i].second;
      definitions_[object.id] = bind_definition(*this, object);
    };
    if (batch.size() >= fewest_worth_threads) {
      parallel_for(batch.size(), jobs, bind);
    } else {
      for (std::size_t i = 0; i < batch.size(); ++i) bind(i);
    }
    first += std::ssize(batch);
  }
}

const Body* Resolved::body(const Object& object) const {
  const auto& body = definitions_[object.id].body;
  return body ? &*body : nullptr;
}

std::shared_ptr<const Relation> Resolved::columns(const Object& object, const Object& reader) const {
  return levels_[object.id] < levels_[reader.id] ? definitions_[object.id].relation : nullptr;
}

Overrule Resolved::overrule(const std::string& function) const {
  constexpr auto words =
      std::to_array<std::string_view>({"", "incremental", "select-only", "filter-only", "full", "forbidden"});
  for (std::size_t start = 0; !overrules_.empty(); ++start) {
    if (const auto found = overrules_.find(function.substr(start)); found != overrules_.end()) {
      return static_cast<Overrule>(std::ranges::find(words, found->second.value) - words.begin());
    }
    start = function.find('.', start);
    if (start == std::string::npos) break;
  }
  return Overrule::none;
}

}  // namespace dtplan::resolve

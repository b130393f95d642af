#include "resolve/resolve.h"

#include <algorithm>

#include "base/parallel.h"
#include "resolve/bind/binder.h"
#include "resolve/levels.h"
#include "resolve/relations.h"
#include "resolve/statements.h"

namespace dtplan::resolve {
namespace {

using catalog::Kind;
using catalog::Object;

constexpr std::size_t fewest_worth_threads = 32;

constexpr std::size_t altered_at_any_time = std::numeric_limits<std::size_t>::max();

std::size_t newest_in(const Object& source, const Relation& columns) {
  return source.column_changes.empty() ? std::max(source.id, columns.newest_source) : altered_at_any_time;
}

// CREATE TABLE AS copies the columns that its source had at the time, but the catalog holds only the final ones.
bool may_have_changed_since(const Object& source, const Relation& columns, const Object& table) {
  const bool is_in_order =
      source.session.script == table.session.script || project::is_migration(source.session.script->deployment);
  const std::size_t newest = newest_in(source, columns);
  return newest == altered_at_any_time || (is_in_order && newest >= table.id);
}

}  // namespace

const ast::Query* query_of(const Object& object) {
  const ast::Create* create = object.definition;
  return !create ? nullptr : create->custom ? create->custom->reads.get() : create->query.get();
}

Resolved::Resolved(const catalog::Catalog& catalog, RunTimeChanges changes, const project::Outside& outside,
                   const settings::Settings& settings, unsigned jobs)
    : catalog_(catalog),
      overrules_(settings.functions.begin(), settings.functions.end()),
      changes_(std::move(changes)),
      outside_(outside),
      jobs_(jobs),
      levels_(binding_levels(catalog, jobs)),
      relations_(catalog.id_limit()) {
  for (const Object* object : catalog.objects()) {
    if (object->kind == Kind::function) function_names_.insert(object->name.object);
  }
}

void Resolved::bind_all(const Visitor& visit) {
  // By level, and within one in the order of their ids.
  std::vector<std::pair<std::size_t, const Object*>> order;
  order.reserve(catalog_.objects().size());
  for (const Object* object : catalog_.objects()) order.emplace_back(levels_[object->id], object);
  const auto level = [](const auto& entry) { return entry.first; };
  std::ranges::stable_sort(order, {}, level);
  for (auto first = order.begin(); first != order.end();) {
    const std::span batch(first, std::ranges::upper_bound(first, order.end(), level(*first), {}, level));
    const auto bind_one = [&](std::size_t i) {
      const Object& object = *batch[i].second;
      const std::unique_ptr<Bound> bound = bind(object);
      relations_[object.id] = relation_of(object, bound.get());
      if (bound) visit(object, *bound);
    };
    if (batch.size() >= fewest_worth_threads) {
      parallel_for(batch.size(), jobs_, bind_one);
    } else {
      for (std::size_t i = 0; i < batch.size(); ++i) bind_one(i);
    }
    first += std::ssize(batch);
  }
}

std::shared_ptr<const Relation> Resolved::columns_for(const Object& reader, const Object* source) const {
  if (!source || levels_[source->id] >= levels_[reader.id]) return nullptr;
  const auto& columns = relations_[source->id];
  return columns && reader.kind == Kind::table && may_have_changed_since(*source, *columns, reader) ? nullptr : columns;
}

// Exported columns are ignored for a table that the repository itself changes, since they may be out of date.
std::shared_ptr<const Relation> Resolved::outside_columns(const Reference& table) const {
  const auto found = outside_.tables.find(table.name);
  if (found == outside_.tables.end() || table.namesake || outside_.unfollowed_definition(table.name)) return nullptr;
  if (changes_.tables.contains(table.name.object) || changes_.altered.contains(table.name.object)) return nullptr;
  return std::make_shared<const Relation>(outside_relation(found->second));
}

Environment Resolved::environment(const Object& object, const Object& reader) const {
  return {*this, object, [this, &reader](const Reference& table) {
            return table.object ? columns_for(reader, table.object) : outside_columns(table);
          }};
}

std::shared_ptr<const Relation> Resolved::relation_of(const Object& object, const Bound* bound) const {
  if (object.kind > Kind::stream) return nullptr;
  std::optional<Relation> computed;
  if (bound && !object.definition->custom) computed = result_of(*bound, object.definition->properties.columns);
  if (computed && object.has_query()) {
    for (const Read& read : bound->operators.reads) {
      if (const auto columns = columns_for(object, read.object))
        computed->newest_source = std::max(computed->newest_source, newest_in(*read.object, *columns));
    }
  }
  if (const auto donated = columns_for(object, column_donor(catalog_, object))) computed = *donated;
  if (object.kind == Kind::view && computed) {
    computed->open |=
        changes_.tables.contains(object.name.object) || object.defined_twice || object.session.script->guess;
    for (Relation::Column& column : computed->columns) column.nullable |= !object.policies.empty();
    return std::make_shared<const Relation>(std::move(*computed));
  }
  if (object.kind == Kind::stream && computed) computed->open = true;  // it adds METADATA$ columns
  return std::make_shared<const Relation>(stored_relation(catalog_, changes_, object, std::move(computed)));
}

std::unique_ptr<Bound> Resolved::bind(const Object& object, const Object& reader) const {
  if (object.body && object.definition->routine) {
    return bound_by(environment(object, reader), [&](Binder& binder) {
      return binder.routine_body(*object.body, object.definition->routine->parameters);
    });
  }
  const ast::Query* query = query_of(object);
  return query ? bind_statement(*query, environment(object, reader)) : nullptr;
}

std::unique_ptr<Bound> Resolved::bind_frozen_region(const Object& table) const {
  const std::unique_ptr<Bound> query = table.frozen ? bind(table) : nullptr;
  if (!query) return nullptr;
  auto columns = std::make_shared<const Relation>(result_of(*query, table.definition->properties.columns));
  return bound_by(environment(table, table), [&](Binder& binder) {
    return binder.predicate(*table.frozen, {.name = table.name, .span = table.frozen_keyword}, columns);
  });
}

Overrule Resolved::overrule(std::string_view function) const {
  constexpr auto words =
      std::to_array<std::string_view>({"", "incremental", "select-only", "filter-only", "full", "forbidden"});
  for (std::size_t start = 0; !overrules_.empty(); ++start) {
    if (const auto found = overrules_.find(function.substr(start)); found != overrules_.end())
      return static_cast<Overrule>(std::ranges::find(words, found->second.value) - words.begin());
    start = function.find('.', start);
    if (start == std::string::npos) break;
  }
  return Overrule::none;
}

void Resolved::bind_program(const Object& owner,
                            const std::function<void(const Bound&, const ast::Create*)>& visit) const {
  if (!owner.program || owner.kind == Kind::pipe) return;
  bool has_moved = false;  // after a USE, names may mean tables in another schema
  const Environment names{*this, owner, [&](const Reference& table) {
                            if (!table.object && !has_moved) return outside_columns(table);
                            const bool is_known =
                                table.object && !has_moved && !changes_.tables.contains(table.name.object);
                            return is_known ? relations_[table.object->id] : nullptr;
                          }};
  for_each_statement(*owner.program, [&](const ast::Statement& statement) {
    has_moved |= statement.as<ast::Use>() != nullptr;
    const auto* create = statement.as<ast::Create>();
    const auto* dml = statement.as<ast::Dml>();
    const auto bound = dml                       ? bind_statement(*dml, names)
                       : create && create->query ? bind_statement(*create->query, names)
                                                 : nullptr;
    if (bound) visit(*bound, create);
  });
}

}  // namespace dtplan::resolve

#include "catalog/alter.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::catalog {
namespace {

void change_columns(Object& object, const ast::Alter::Change& change) {
  for (const std::string& name : change.dropped_columns) {
    std::erase_if(object.columns, [&](const auto& column) { return column.name.name == name; });
    std::erase_if(object.keys, [&](const ast::Key& key) { return std::ranges::contains(key.columns, name); });
  }
  for (ast::ColumnDefinition& column : object.columns) {
    for (const auto& retyped : change.retyped_columns) {
      if (retyped.name.name == column.name.name) column.type = retyped.type;
    }
  }
  if (!change.renamed_column) return;
  const auto rename = [&](std::string& name) {
    if (name == change.renamed_column->first) name = change.renamed_column->second;
  };
  for (auto& column : object.columns) rename(column.name.name);
  for (auto& policy : object.policies) rename(policy.column);
  for (auto& key : object.keys) std::ranges::for_each(key.columns, rename);
}

void apply_change(Object& object, const ast::Alter& statement, const ast::Alter::Change& change,
                  const Session& session) {
  object.altered = true;
  object.columns_altered |= !change.added.columns.empty() || !change.dropped_columns.empty() || change.renamed_column;
  object.key_dropped = (object.key_dropped || change.drops_key) && change.added.keys.empty();
  change_columns(object, change);
  if (change.alters_columns) object.column_changes.push_back(&change);
  for (const std::string& key : change.unset) object.options.erase(key);
  for (const ast::Policy& removed : change.removed_policies) {
    std::erase_if(object.policies, [&](const Policy& policy) {
      return policy.kind == removed.kind && policy.column == removed.column &&
             (removed.name.parts.empty() || removed.name.parts.back() == policy.name.object);
    });
  }
  if (change.key_relied_on) {
    for (ast::Key& key : object.keys) key.rely = *change.key_relied_on ? statement.name.span : Span{};
  }
  if (change.unfreezes) object.frozen = nullptr;
  if (change.body) object.body = &*change.body;

  // ALTER cannot change REFRESH_MODE, so the old one is put back below. SCHEDULER = DISABLE clears the lag, and setting
  // a lag enables the scheduler again.
  const auto mode = object.options.extract("REFRESH_MODE");
  for (const ast::Option& option : change.added.options) {
    if (option.key == "SCHEDULER" && equal_ignoring_case(option.value, "DISABLE")) object.options.erase("TARGET_LAG");
    if (option.key == "TARGET_LAG" || option.key == "LAG") object.options.erase("SCHEDULER");
  }
  add_properties(object, change.added, session);
  object.options.erase("REFRESH_MODE");
  if (mode) object.options.emplace(mode.key(), mode.mapped());
}

}  // namespace

void add_properties(Object& object, const ast::Properties& properties, const Session& session) {
  const std::size_t known = object.columns.size();
  if (known == 0) object.columns.reserve(properties.columns.size());
  for (const ast::ColumnDefinition& column : properties.columns) {
    const auto is_same = [&](const auto& other) { return other.name.name == column.name.name; };
    if (std::ranges::none_of(std::span(object.columns).first(known), is_same)) object.columns.push_back(column);
  }
  object.keys.append_range(properties.keys);
  for (ast::Option option : properties.options) {
    if (option.key == "LAG") option.key = "TARGET_LAG";
    object.set(std::move(option), session);
  }
  for (const ast::Policy& policy : properties.policies) {
    std::erase_if(object.policies,
                  [&](const Policy& other) { return other.kind == policy.kind && other.column == policy.column; });
    object.policies.push_back(
        {policy.kind, session.qualified(policy.name, Kind::policy), policy.column, policy.name.span});
  }
  if (properties.cluster_by) object.clustered = properties.cluster_by;
  if (properties.frozen) {
    object.frozen = properties.frozen.get();
    object.frozen_keyword = properties.frozen_keyword;
  }
}

void copy_definition(Object& object, const Object& source) {
  object.columns.insert_range(object.columns.begin(), source.columns);
  object.columns_complete = source.columns_complete && source.kind != Kind::dynamic_table;
  object.keys.append_range(source.keys);
  object.key_dropped = source.key_dropped;
  if (!object.written->is_clone) return;
  object.policies.append_range(source.policies);
  object.options.insert(source.options.begin(), source.options.end());
  if (object.kind != source.kind || object.kind != Kind::dynamic_table) return;
  object.definition = source.definition;
  object.home = source.home;
  object.unreadable = source.unreadable;
  object.frozen = source.frozen;
  object.frozen_keyword = source.frozen_keyword;
}

void alter(Object& object, const ast::Alter& statement, const Session& session) {
  if (const auto* change = std::get_if<ast::Alter::Change>(&statement.action))
    apply_change(object, statement, *change, session);
  if (const auto* suspend = std::get_if<ast::Alter::Suspend>(&statement.action)) {
    object.suspended = suspend->suspended;
    object.suspended_at = suspend->suspended ? statement.name.span : Span{};
  }
}

Object* rename(Object& object, const ast::ObjectName& to, const Session& session, Index& index) {
  Name name = session.qualified(to, object.kind);
  if (name.schema.empty()) name.schema = object.name.schema;
  if (name.database.empty()) name.database = object.name.database;
  index.remove(object);
  if (name.schema != object.name.schema) object.schema = nullptr;
  if (name.database != object.name.database) object.database = nullptr;
  object.name = std::move(name);
  Object* displaced = index.same_as(object);
  if (displaced) index.remove(*displaced);
  if (displaced && object.defined) displaced->superseded_by = &object;
  index.add(object);
  return displaced;
}

void swap_names(Object& one, Object& other, Index& index) {
  index.remove(one);
  index.remove(other);
  std::swap(one.name, other.name);
  std::swap(one.schema, other.schema);
  std::swap(one.database, other.database);
  index.add(one);
  index.add(other);
}

}  // namespace dtplan::catalog

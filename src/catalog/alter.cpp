#include "catalog/alter.h"

#include <algorithm>

#include "base/overloaded.h"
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
  change_columns(object, change);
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

  // ALTER cannot set the mode. Disabling the scheduler clears the lag, and a lag enables it again.
  const auto mode = object.options.extract("REFRESH_MODE");
  for (const ast::Option& option : change.added.options) {
    if (option.key == "SCHEDULER" && equal_ignoring_case(option.value, "DISABLE")) object.options.erase("TARGET_LAG");
    if (option.key == "TARGET_LAG" || option.key == "LAG") object.options.erase("SCHEDULER");
  }
  add_properties(object, change.added, session);
  object.options.erase("REFRESH_MODE");
  if (mode) object.options.emplace(mode.key(), mode.mapped());
}

void rename(Object& object, Name name, Index& index) {
  index.remove(object);
  object.name = std::move(name);
  index.add(object);
}

}  // namespace

void add_properties(Object& object, const ast::Properties& properties, const Session& session) {
  const std::size_t known = object.columns.size();
  for (const ast::ColumnDefinition& column : properties.columns) {
    const auto is_same = [&](const auto& other) { return other.name.name == column.name.name; };
    if (std::ranges::none_of(std::span(object.columns).first(known), is_same)) object.columns.push_back(column);
  }
  object.keys.append_range(properties.keys);
  for (ast::Option option : properties.options) {
    if (option.key == "LAG") option.key = "TARGET_LAG";
    if (!option.computed.empty()) option.value = session.evaluate(option.computed);
    const std::string key = option.key;
    object.options.insert_or_assign(key, std::move(option));
  }
  for (const ast::Policy& policy : properties.policies) {
    std::erase_if(object.policies,
                  [&](const Policy& other) { return other.kind == policy.kind && other.column == policy.column; });
    object.policies.push_back(
        {policy.kind, session.qualified(policy.name, Kind::policy), policy.column, policy.name.span});
  }
  if (properties.frozen) {
    object.frozen = properties.frozen.get();
    object.frozen_keyword = properties.frozen_keyword;
  }
}

void copy_definition(Object& object, const Object& source) {
  object.columns.insert_range(object.columns.begin(), source.columns);
  object.columns_complete = source.columns_complete && source.kind != Kind::dynamic_table;
  object.keys.append_range(source.keys);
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

void alter(Object& object, const ast::Alter& statement, const Session& session, Index& index) {
  std::visit(Overloaded{
                 [&](const ast::Alter::Change& change) { apply_change(object, statement, change, session); },
                 [&](const ast::Alter::Suspend& action) { object.suspended = action.suspended; },
                 [&](const ast::Alter::Rename& action) {
                   Name name = session.qualified(action.to, object.kind);
                   if (name.schema.empty()) name.schema = object.name.schema;
                   if (name.database.empty()) name.database = object.name.database;
                   const Match taken = index.find(object.kind, name, session.project);
                   if (taken.object && taken.object != &object && taken.object->name == name) {
                     taken.object->superseded_by = &object;
                     index.remove(*taken.object);
                   }
                   rename(object, std::move(name), index);
                 },
                 [&](const ast::Alter::Swap& action) {
                   Name name = session.qualified(action.with, object.kind);
                   if (Object* other = index.find(object.kind, name, session.project).object) {
                     name = other->name;
                     rename(*other, object.name, index);
                   }
                   rename(object, std::move(name), index);
                 },
             },
             statement.action);
}

}  // namespace dtplan::catalog

#include "change/compare/sources.h"

#include <algorithm>

#include "change/compare/uses.h"
#include "change/syntax/tokens.h"

namespace dtplan::change {
namespace {

template <typename Policy>
bool guards_rows(const Policy& policy) {
  return policy.kind == ast::Policy::Kind::masking || policy.kind == ast::Policy::Kind::row_access;
}

auto guards_of(const Object& object) {
  std::set<std::pair<Name, std::string>> guards;
  for (const catalog::Policy& policy : object.policies) {
    if (guards_rows(policy)) guards.emplace(policy.name, policy.column);
  }
  return guards;
}

void add_alteration(const catalog::Action& action, const ast::Alter::Change& change, SourceChange& source) {
  std::vector<std::string> taken = change.dropped_columns;
  std::vector<std::string> given;
  given.reserve(change.added.columns.size() + 1);
  for (const ast::ColumnDefinition& column : change.added.columns) given.push_back(column.name.name);
  if (change.renamed_column) {
    taken.push_back(change.renamed_column->first);
    given.push_back(change.renamed_column->second);
  }
  if (!taken.empty()) source.alteration = &action;
  source.lost.insert_range(taken);
  const bool has_default =
      !given.empty() && std::ranges::contains(normal_words(action.statement->span.text()), "DEFAULT");
  for (const std::string& column : given) {
    (source.lost.erase(column) > 0 ? source.readded
     : has_default                 ? source.gained_with_default
                                   : source.gained)
        .insert(column);
  }
  source.policy_changed |= std::ranges::any_of(change.added.policies, guards_rows<ast::Policy>) ||
                           std::ranges::any_of(change.removed_policies, guards_rows<ast::Policy>);
}

// A column dropped from a table also disappears from a stream on it, and from a `SELECT *` over it. This follows such
// readers whose own columns are not known.
void pass_on_lost_columns(const Side& side, SourceChanges& changes) {
  std::vector<Name> pending;
  for (const auto& [name, change] : changes) {
    if (!change.lost.empty()) pending.push_back(name);
  }
  if (pending.empty()) return;
  struct Heir {
    const Object* object;
    std::set<std::string_view> excluded;
  };
  std::multimap<Name, Heir> heirs;
  for (const Object* object : side.live()) {
    if (has_known_columns(side, *object)) continue;
    if (object->kind == catalog::Kind::stream && object->source)
      heirs.emplace(catalog::source_of(*object).object->name, Heir{object, {}});
    if (!object->has_query() || object->definition->query == nullptr || !object->columns.empty()) continue;
    for_each_tree(side, *object, [&](const resolve::Bound& body) {
      Starred starred = starred_by(body.tree);
      for (const resolve::TableScan* table : starred.tables) {
        if (starred.tables.size() == 1) heirs.emplace(table->name, Heir{object, starred.excluded});
      }
    });
  }
  while (!pending.empty()) {
    const Name name = std::move(pending.back());
    pending.pop_back();
    const SourceChange source = changes[name];
    for (auto [entry, end] = heirs.equal_range(name); entry != end; ++entry) {
      const auto& [object, excluded] = entry->second;
      const auto& relation = side.resolved.relation(*object);
      SourceChange& heir = changes[object->name];
      const std::size_t known = heir.lost.size();
      for (const std::string& column : source.lost) {
        const auto gives_it = [&](const resolve::Relation::Column& own) {
          return own.name == column && own.presence == resolve::Presence::listed;
        };
        if (!excluded.contains(column) && !(relation && std::ranges::any_of(relation->columns, gives_it)))
          heir.lost.insert(column);
      }
      if (heir.lost.size() == known) continue;
      heir.gained.insert_range(source.gained);
      heir.alteration = source.alteration;
      pending.push_back(object->name);
    }
  }
}

}  // namespace

bool has_known_columns(const Side& side, const Object& object) {
  const auto& relation = side.resolved.relation(object);
  return relation && !relation->open && !relation->columns.empty();
}

std::vector<std::string> column_names(const Side& side, const Object& object) {
  std::vector<std::string> names;
  if (!has_known_columns(side, object)) return names;
  for (const resolve::Relation::Column& column : side.resolved.relation(object)->columns) names.push_back(column.name);
  return names;
}

SourceChanges source_changes(const Deployment& deployment) {
  SourceChanges changes;
  for (const catalog::Action* action : deployment.actions()) {
    const auto* statement = action->statement->as<ast::Alter>();
    const auto* change = statement ? std::get_if<ast::Alter::Change>(&statement->action) : nullptr;
    if (!change || action->kind > catalog::Kind::stream) continue;
    const Object* target = action->target.object;
    add_alteration(*action, *change,
                   changes[target ? target->name : action->session.qualified(*action->name, action->kind)]);
  }
  for (const Object* object : deployment.after.live()) {
    const PlannedChange& planned = deployment.planned(*object);
    if (!planned.origin) continue;
    if (planned.edits.policies && guards_of(*planned.origin) != guards_of(*object))
      changes[object->name].policy_changed = true;
    const auto was = column_names(deployment.before, *planned.origin);
    const auto is = column_names(deployment.after, *object);
    if (was == is || was.empty() || is.empty()) continue;
    SourceChange& source = changes[object->name];
    const std::set<std::string> old_names(was.begin(), was.end());
    const std::set<std::string> new_names(is.begin(), is.end());
    std::ranges::set_difference(old_names, new_names, std::inserter(source.lost, source.lost.end()));
    std::ranges::set_difference(new_names, old_names, std::inserter(source.gained, source.gained.end()));
  }
  pass_on_lost_columns(deployment.after, changes);
  return changes;
}

std::set<std::string> columns_named(const resolve::Tree& tree, const Name& source) {
  // Rule a name out only if it certainly belongs to another table. A view's column may come from `source`.
  const auto is_of_another_table = [&](const resolve::ColumnRef& reference) {
    const auto* table = tree[tree[reference.column].scan].as<resolve::TableScan>();
    return table && !reference.doubtful && table->name != source &&
           (!table->object || table->object->kind != catalog::Kind::view);
  };
  std::set<std::string> columns;
  for (const auto& [expression, reference] : tree.all<resolve::ColumnRef>()) {
    const bool is_named = reference.via == resolve::ColumnRef::Via::name || (reference.is_item() && reference.doubtful);
    if (is_named && !is_of_another_table(reference)) columns.emplace(tree[reference.column].name);
  }
  for (const auto& [expression, unbound] : tree.all<resolve::Unbound>()) columns.emplace(unbound.bare_name());
  for (const auto& [scan, select] : tree.all<resolve::SelectScan>()) {
    for (const ast::SelectItem& item : select.syntax->items) {
      const auto* star = item.value.as<ast::Star>();
      if (!star) continue;
      for (const ast::Identifier& name : star->excluded) columns.insert(name.name);
      for (const ast::Identifier& name : star->replaced) columns.insert(name.name);
      for (const auto& [from, to] : star->renamed) columns.insert(from.name);
    }
  }
  return columns;
}

}  // namespace dtplan::change

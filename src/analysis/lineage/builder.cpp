#include "analysis/lineage/builder.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "resolve/relations.h"
#include "resolve/statements.h"

namespace dtplan::analysis::lineage {
namespace {

using catalog::Kind;
using resolve::Presence;
using resolve::Trail;

void append(Feed& feed, const Feed& more) {
  feed.inputs.append_range(more.inputs);
  feed.gaps.append_range(more.gaps);
}

template <typename Item>
void sort_unique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

void tidy(Feed& feed) {
  sort_unique(feed.inputs);
  const auto key = [](const Label& gap) { return std::pair(place_key(gap.span), std::string_view(gap.text)); };
  std::ranges::sort(feed.gaps, {}, key);
  feed.gaps.erase(std::ranges::unique(feed.gaps, {}, key).begin(), feed.gaps.end());
}

void tidy(std::vector<const Object*>& objects) {
  std::ranges::sort(
      objects, [](const Object* a, const Object* b) { return std::tie(a->name, a->id) < std::tie(b->name, b->id); });
  objects.erase(std::ranges::unique(objects).begin(), objects.end());
}

resolve::Relation with_stream_columns(resolve::Relation shape) {
  using knowledge::Type;
  const auto unlisted =
      std::ranges::find_if(shape.columns, [](const auto& column) { return column.presence != Presence::listed; });
  shape.columns.insert(shape.open ? shape.columns.end() : unlisted,
                       {{.name = "METADATA$ACTION", .type = {.family = Type::text}},
                        {.name = "METADATA$ISUPDATE", .type = {.family = Type::boolean}},
                        {.name = "METADATA$ROW_ID", .type = {.family = Type::text}}});
  return shape;
}

resolve::Relation declared_by(const ast::Create& create) {
  resolve::Relation shape{.open = create.properties.columns.empty()};
  for (const ast::ColumnDefinition& column : create.properties.columns) {
    shape.columns.push_back({.name = column.name.name,
                             .span = column.name.span,
                             .type = column.type ? resolve::type_of(*column.type) : resolve::Type{},
                             .nullable = !column.not_null,
                             .is_virtual = column.is_virtual});
  }
  return shape;
}

// A defined column's name after later ALTERs. Empty if one dropped the column.
std::string name_after_changes(const Object& object, std::string name) {
  for (const ast::Alter::Change* change : object.column_changes) {
    if (std::ranges::contains(change->dropped_columns, name)) return {};
    if (change->renamed_column && change->renamed_column->first == name) name = change->renamed_column->second;
  }
  return name;
}

}  // namespace

Builder::Work& Builder::work(std::size_t relation) {
  if (work_.size() <= relation) work_.resize(relation + 1);
  return work_[relation];
}

std::shared_ptr<const resolve::Relation> Builder::shape_of(std::size_t relation) {
  Work& own = work(relation);
  if (std::exchange(own.is_shaped, true)) return own.shape;
  const Object* object = graph().relations[relation].object;
  if (!object) {
    const auto& outside = compilation_.repository.outside.tables;
    if (const auto found = outside.find(graph().relations[relation].name); found != outside.end())
      own.shape = std::make_shared<const resolve::Relation>(resolve::outside_relation(found->second));
  } else if (const Object* source = object->kind == Kind::stream ? copied_by(*object) : nullptr) {
    const auto below = shape_of(statements.relation_of(*source));
    own.shape = std::make_shared<const resolve::Relation>(
        with_stream_columns(below ? *below : resolve::Relation{.open = true}));
  } else if (!object->local) {
    own.shape = compilation_.resolved.relation(*object);
  }
  return own.shape;
}

void Builder::list_columns(std::size_t relation) {
  if (std::exchange(work(relation).is_listed, true)) return;
  const auto shape = shape_of(relation);
  if (!shape) return;
  graph().relations[relation].complete = !shape->open;
  for (const resolve::Relation::Column& listed : shape->columns) {
    Column& column = graph().columns[column_of(relation, resolve::result_name(listed.name, listed.span))];
    column.span = listed.span;
    if (listed.type.is_known()) column.type = to_string(listed.type);
    if (!listed.nullable || (listed.type.is_known() && !listed.name.starts_with("METADATA$")))
      column.nullable = listed.nullable;
  }
}

std::size_t Builder::column_of(std::size_t relation, std::string_view name) {
  list_columns(relation);
  const auto [entry, is_new] = work(relation).columns.try_emplace(std::string(name), graph().columns.size());
  if (is_new) {
    graph().relations[relation].columns.push_back(entry->second);
    graph().columns.push_back({.relation = relation, .name = entry->first});
  }
  return entry->second;
}

std::size_t Builder::relation_of(const resolve::Reference& table) {
  for (const auto* accesses : {step_ ? &step_->reads : nullptr, step_ ? &step_->targets : nullptr}) {
    for (const pipelines::Access& access : accesses ? std::span(*accesses) : std::span<const pipelines::Access>()) {
      if (!access.through_view && access.span == table.span && access.object->name.object == table.name.object)
        return statements.relation_of(*access.object);
    }
  }
  return table.object ? statements.relation_of(*table.object) : statements.relation_of(table.name);
}

// The columns that an INSERT with no list fills. None when they are not known.
std::vector<std::string> Builder::positions_in(std::size_t relation) {
  std::vector<std::string> names;
  const auto shape = shape_of(relation);
  const Object* object = graph().relations[relation].object;
  if (!shape || (shape->open && !(object && object->columns_complete))) return names;
  for (const resolve::Relation::Column& column : shape->columns) {
    if (!column.is_virtual) names.push_back(resolve::result_name(column.name, column.span));
  }
  return names;
}

const Builder::Traced& Builder::function(const Object& object) {
  const auto [entry, is_new] = functions_.try_emplace(&object);
  if (is_new) entry->second.bound = compilation_.resolved.bind(object);
  if (is_new && entry->second.bound) entry->second.lineage = resolve::find_lineage(*entry->second.bound);
  return entry->second;
}

// Follows the trail into the bodies of user-defined functions. A column that feeds a function's result takes the role
// of the call, such as a filter. A column that only decides the function's rows keeps its own role.
Feed Builder::feed_of(const Trail& trail) {
  Feed feed;
  std::set<std::pair<const Trail*, Role>> seen;
  std::vector<std::pair<const Trail*, Role>> pending = {{&trail, Role::value}};
  while (!pending.empty()) {
    const auto [at, outer] = pending.back();
    pending.pop_back();
    const auto role_of = [&](Role role) { return role == Role::value ? outer : role; };
    for (const Trail::Origin& origin : at->origins)
      feed.inputs.push_back({column_of(relation_of(*origin.table), origin.column), role_of(origin.role)});
    feed.gaps.append_range(at->gaps);
    for (const Trail::Use& use : at->uses) {
      const auto follow = [&](const Trail& inner) {
        if (seen.emplace(&inner, role_of(use.role)).second) pending.emplace_back(&inner, role_of(use.role));
      };
      const Traced& body = function(*use.function);
      const ast::Routine* routine = use.function->definition->routine.get();
      if (!body.bound && (!routine || routine->language == "SQL"))
        feed.gaps.push_back({use.span, fmt("the body of {} could not be read", use.function->quoted())});
      if (!body.bound) continue;
      follow(body.lineage.rows);
      const auto& values = body.lineage.outputs.front().values;
      if (!routine->returns_table) {
        for (const resolve::Lineage::Value& value : values) follow(value.trail);
      } else if (const auto named = std::ranges::find(values, use.column, &resolve::Lineage::Value::name);
                 named != values.end()) {
        follow(named->trail);
      } else if (!use.column.empty()) {
        feed.gaps.push_back(
            {use.span, fmt("the query of {} has no column called `{}`", use.function->quoted(), use.column)});
      }
    }
  }
  return feed;
}

void Builder::read(const Statement& statement, std::size_t source, bool whole) {
  list_columns(source);
  graph().relations[source].readers.append_range(statement.actors);
  if (whole) work(source).whole_readers.append_range(statement.actors);
  work(source).may_all_be_read |= whole;
  for (const std::size_t target : statement.writes) {
    auto& upstream = graph().relations[target].upstream;
    const std::size_t known = upstream.size();
    for (const Object* actor : statement.actors) {
      if (actor->kind == Kind::task || actor->kind == Kind::pipe) upstream.emplace_back(source, actor);
    }
    if (upstream.size() == known) upstream.emplace_back(source, nullptr);
  }
}

void Builder::add_reads(const Statement& statement, const resolve::Lineage& lineage) {
  std::vector<const resolve::Lineage*> bodies = {&lineage};
  FlatSet<const Object*> called;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const resolve::Lineage& body = *bodies[i];
    for (const Trail::Origin& origin : body.reads.origins) {
      const std::size_t source = relation_of(*origin.table);
      const std::size_t column = column_of(source, origin.column);
      graph().columns[column].readers.append_range(statement.actors);
      if (statement.actors.empty()) work(source).may_be_read.emplace(origin.column);
    }
    for (const resolve::TableScan* table : body.tables) {
      const std::size_t source = relation_of(*table);
      read(statement, source, std::ranges::contains(body.whole, table));
      work(source).may_all_be_read |= body.may_read_anything;
      for (const std::string_view name : body.loose_names) work(source).may_be_read.emplace(name);
    }
    for (const Trail::Use& use : body.reads.uses) {
      if (called.insert(use.function).second) bodies.push_back(&function(*use.function).lineage);
    }
  }
}

// Connects the query's nth value to the target's column names[n], skipping empty names. Returns the columns written.
std::vector<std::size_t> Builder::write(std::size_t target, std::span<const std::string> names,
                                        const resolve::Lineage::Output& output) {
  // If the query's known columns are as many as the names, an unexpanded `*` adds none, so every position is known.
  const std::size_t placed = output.listed == names.size() ? output.listed : output.placed;
  std::vector<std::size_t> written;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    const Feed feed =
        i < placed    ? feed_of(output.values[i].trail)
        : output.open ? Feed{.gaps = {{output.span,
                                       fmt("the query has unknown columns, so dtplan cannot tell which one fills `{}`",
                                           names[i])}}}
                      : Feed{};
    written.push_back(column_of(target, names[i]));
    append(graph().columns[written.back()].feed, feed);
  }
  return written;
}

void Builder::add_result(std::size_t target, const Object& definition, const resolve::Lineage& lineage) {
  const resolve::Lineage::Output& output = lineage.outputs.front();
  const Feed rows = feed_of(lineage.rows);
  append(graph().relations[target].rows, rows);
  std::vector<std::string> names;
  for (const ast::ColumnDefinition& column : definition.definition->properties.columns) {
    if (!column.is_virtual) names.push_back(name_after_changes(definition, column.name.name));
  }
  if (!names.empty()) {
    write(target, names, output);
    return;
  }
  for (const resolve::Lineage::Value& value : output.values) {
    const std::string name = name_after_changes(definition, value.name);
    if (name.empty()) continue;
    const Feed feed = feed_of(value.trail);
    const std::size_t column = column_of(target, name);
    append(graph().columns[column].feed, feed);
    work(target).followed.insert(column);
  }
  if (lineage.passed) {
    work(target).passed = relation_of(*lineage.passed);
    for (const std::string_view name : lineage.not_passed) work(target).not_passed.emplace_back(name);
  } else if (output.open) {
    work(target).unlisted_gap = {output.span, "it comes through a `*` whose columns are not known"};
  }
}

void Builder::add_copy(const Statement& statement, std::size_t source) {
  read(statement, source, true);
  const std::size_t copy = statement.writes.front();
  work(copy).passed = source;
  if (!statement.definition) return;
  // A column that a later ALTER drops or renames is not passed on under its own name.
  std::set<std::string> seen;
  for (const ast::Alter::Change* change : statement.definition->column_changes) {
    work(copy).not_passed.append_range(change->dropped_columns);
    for (const ast::ColumnDefinition& added : change->added.columns) seen.insert(added.name.name);
    if (!change->renamed_column) continue;
    const auto& [from, to] = *change->renamed_column;
    work(copy).not_passed.append_range(std::array{from, to});
    const std::string last_name = seen.insert(from).second ? name_after_changes(*statement.definition, from) : "";
    seen.insert(to);
    if (last_name.empty()) continue;
    const std::size_t input = column_of(source, from);
    const std::size_t column = column_of(copy, last_name);
    graph().columns[column].feed.inputs.push_back({input});
    work(copy).followed.insert(column);
  }
}

void Builder::add_unfollowed(const Statement& statement, const Label& why) {
  for (const std::size_t source : statement.reads) {
    read(statement, source, false);
    work(source).may_all_be_read = true;
  }
  for (const std::size_t target : statement.writes) work(target).gaps.push_back(why);
}

void Builder::add_definition(const Statement& statement, const Traced& traced) {
  const Object& object = *statement.definition;
  for (const std::size_t target : statement.writes) list_columns(target);
  if (const Object* source = copied_by(object)) return add_copy(statement, statements.relation_of(*source));
  if (!traced.bound) return;
  add_reads(statement, traced.lineage);
  if (object.definition->custom)
    return add_unfollowed(statement, {object.definition->custom->keyword, "REFRESH USING is not followed"});
  if (statement.writes.empty()) return;
  add_result(statement.writes.front(), object, traced.lineage);
  for (const resolve::Read& source : traced.bound->operators.reads) {
    if (!source.wrapped || source.bare) continue;
    const std::size_t relation = relation_of(source);
    graph().relations[statement.writes.front()].behind_boundary.push_back(relation);
  }
}

// A table that no script defines gets its columns from the first task or procedure body that creates it.
void Builder::add_made(const Statement& statement, const Traced& traced) {
  const Object& made = *statement.step->made;
  const std::size_t target = statement.writes.front();
  const bool is_clone = made.written->is_clone && !statement.reads.empty();
  if (const Object* known = graph().relations[target].object; (!known || known->local) && !work(target).is_listed) {
    graph().relations[target].object = &made;
    work(target).shape = is_clone
                             ? shape_of(statement.reads.front())
                             : std::make_shared<const resolve::Relation>(
                                   traced.bound ? resolve::result_of(*traced.bound, made.written->properties.columns)
                                                : declared_by(*made.written));
    work(target).is_shaped = true;
  }
  if (is_clone) add_copy(statement, statement.reads.front());
  if (traced.bound) add_result(target, made, traced.lineage);
}

void Builder::add_change(const Statement& statement, const resolve::Lineage& lineage) {
  const ast::Dml& dml = *statement.step->dml;
  const std::size_t target = statement.writes.front();
  const Feed rows = feed_of(lineage.rows);
  const bool deletes = dml.verb == ast::Dml::Verb::remove ||
                       std::ranges::contains(dml.clauses, ast::MergeClause::Action::remove, &ast::MergeClause::action);
  if (deletes) append(graph().relations[target].rows, rows);
  for (const resolve::Lineage::Output& output : lineage.outputs) add_write(statement, target, output, rows);
}

void Builder::add_write(const Statement& statement, std::size_t target, const resolve::Lineage::Output& output,
                        const Feed& rows) {
  const std::vector<std::string> names = output.targets.empty()
                                             ? positions_in(target)
                                             : std::vector<std::string>(output.targets.begin(), output.targets.end());
  if (names.empty() && !statement.reads.empty())
    work(target).gaps.push_back(
        {statement.step->head,
         "the statement has no column list, and the order of the target table's columns is not known"});
  for (const std::size_t column : write(target, names, output)) append(graph().columns[column].feed, rows);
}

void Builder::add_routes(const Statement& statement, const resolve::Lineage& query) {
  const ast::Dml& dml = *statement.step->dml;
  for (std::size_t i = 0; i < dml.routes.size(); ++i) {
    const auto [output, rows] = resolve::route_lineage(dml, dml.routes[i], query);
    add_write(statement, statement.writes[i], output, feed_of(rows));
  }
}

void Builder::add_step(const Statement& statement) {
  const pipelines::Step& step = *statement.step;
  step_ = &step;
  const Object script{.session = step.scope, .home = {step.scope.database, step.scope.schema}};
  const resolve::Environment names{compilation_.resolved, step.within ? *step.within : script,
                                   [&](const resolve::Reference& table) { return shape_of(relation_of(table)); }};
  const bool is_copy = step.dml && (step.dml->verb == ast::Dml::Verb::load || step.dml->verb == ast::Dml::Verb::unload);
  const ast::Query* query = step.made ? step.made->written->query.get() : is_copy ? step.dml->query.get() : nullptr;
  Traced traced;
  traced.bound = query      ? resolve::bind_statement(*query, names)
                 : step.dml ? resolve::bind_statement(*step.dml, names)
                            : nullptr;
  if (traced.bound) traced.lineage = resolve::find_lineage(*traced.bound);

  if (step.made) add_made(statement, traced);
  if (traced.bound) add_reads(statement, traced.lineage);
  for (const std::size_t target : statement.writes) {
    list_columns(target);
    graph().relations[target].writers.append_range(statement.actors);
  }
  if (traced.bound && traced.bound->output().as<resolve::ModifyScan>()) {
    add_change(statement, traced.lineage);
  } else if (traced.bound && step.dml && step.dml->multi_table) {
    add_routes(statement, traced.lineage);
  } else if (!traced.bound) {
    for (const std::size_t source : statement.reads) read(statement, source, true);
  }
  step_ = nullptr;
}

void Builder::add(std::span<const std::size_t> wanted) {
  // Tables created in bodies come first, even if not wanted, since other statements may need their columns.
  for (const Statement& statement : statements.all) {
    if (statement.step && statement.step->made) add_step(statement);
  }
  constexpr std::size_t trees_at_once = 256;
  constexpr std::size_t worth_a_thread = 16;
  for (std::size_t first = 0; first < wanted.size(); first += trees_at_once) {
    const auto batch = wanted.subspan(first, std::min(trees_at_once, wanted.size() - first));
    std::vector<Traced> traced(batch.size());
    parallel_for(batch.size(), at_most(compilation_.request.input.jobs, batch.size() / worth_a_thread),
                 [&](std::size_t i) {
                   const Object* object = statements.all[batch[i]].definition;
                   if (object && !copied_by(*object)) traced[i].bound = compilation_.resolved.bind(*object);
                   if (traced[i].bound) traced[i].lineage = resolve::find_lineage(*traced[i].bound);
                 });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Statement& statement = statements.all[batch[i]];
      if (statement.definition) add_definition(statement, traced[i]);
      if (statement.step && !statement.step->made) add_step(statement);
    }
  }
  pass_columns();
  settle();
}

// Copies known columns in both directions across each `*`, stream and clone.
void Builder::pass_columns() {
  // Without a cap, each table in a long `SELECT *` chain over an outside table would get every other's column names.
  const std::size_t most_columns = graph().columns.size() + 500'000;
  std::vector<std::vector<std::size_t>> takers(graph().relations.size());
  for (std::size_t relation = 0; relation < takers.size(); ++relation) {
    if (const auto source = work(relation).passed) takers[*source].push_back(relation);
  }
  const auto passes = [&](std::size_t from, std::size_t to, const std::string& name) {
    const auto has_room = [&](std::size_t relation) {
      return work(relation).columns.contains(name) ||
             (!graph().relations[relation].complete && graph().columns.size() < most_columns);
    };
    const Object* taker = graph().relations[to].object;
    const bool is_its_own = taker && taker->kind == Kind::stream && name.starts_with("METADATA$");
    return from != to && !is_its_own && !std::ranges::contains(work(to).not_passed, name) && has_room(from) &&
           has_room(to);
  };
  for (std::size_t column = 0; column < graph().columns.size(); ++column) {
    const std::size_t relation = graph().columns[column].relation;
    const std::string name = graph().columns[column].name;
    for (const std::size_t taker : takers[relation]) {
      if (passes(relation, taker, name)) column_of(taker, name);
    }
    const Work& own = work(relation);
    if (own.followed.contains(column)) continue;
    if (own.unlisted_gap) graph().columns[column].feed.gaps.push_back(*own.unlisted_gap);
    if (!own.passed || !passes(*own.passed, relation, name)) continue;
    const std::size_t input = column_of(*own.passed, name);
    graph().columns[column].feed.inputs.push_back({input});
  }
}

void Builder::settle() {
  for (std::size_t i = 0; i < graph().relations.size(); ++i) {
    Relation& relation = graph().relations[i];
    if (const Object* object = relation.object; object && object->unreadable)
      work(i).gaps.push_back({object->span, "its definition could not be read"});
    // A body that was only partly analysed may write more than is known.
    for (const Object* writer : relation.writers) {
      const pipelines::Run* run = compilation_.dataflow.run_of(*writer);
      if (run && run->is_opaque())
        work(i).gaps.push_back(
            {run->unseen.front().span, fmt("{} may write more: {}", writer->quoted(), run->unseen.front().text)});
    }
    relation.rows.gaps.append_range(work(i).gaps);
    tidy(relation.rows);
    tidy(relation.readers);
    tidy(relation.writers);
    std::set<std::pair<std::size_t, const Object*>> seen;
    std::erase_if(relation.upstream, [&](const auto& edge) { return !seen.insert(edge).second; });
  }
  for (Column& column : graph().columns) {
    column.readers.append_range(work(column.relation).whole_readers);
    tidy(column.readers);
    tidy(column.feed);
  }
}

bool Builder::may_be_read(std::size_t relation, const std::string& column) {
  const Work& own = work(relation);
  const auto known = own.columns.find(column);
  return own.may_all_be_read || own.may_be_read.contains(column) ||
         (known != own.columns.end() && !graph().columns[known->second].readers.empty());
}

}  // namespace dtplan::analysis::lineage

#include "analysis/lineage/statements.h"

#include <algorithm>

#include "base/parallel.h"
#include "sql/ast/walk.h"

namespace dtplan::analysis::lineage {
namespace {

using catalog::Kind;

// What a text names, before anything is bound.
struct Mentions {
  std::vector<catalog::Catalog::Reference> tables;
  std::vector<std::string_view> functions;  // the project's, by the last parts of their names
};

ast::Walk walk_for_calls(const resolve::Resolved& resolved, Mentions& mentions) {
  const auto note = [&resolved, &mentions](const ast::Call& call) {
    if (!call.function.parts.empty() && resolved.defines_function(call.function.parts.back()))
      mentions.functions.push_back(call.function.parts.back());
  };
  ast::Walk walk;
  walk.on_expression = [note](const ast::Expression& expression) {
    if (const auto* call = expression.as<ast::Call>()) note(*call);
  };
  walk.on_joins = [note](const ast::JoinTree& tree) {
    for (const ast::Join& join : tree.joins) {
      if (const auto* function = std::get_if<ast::TableFunction>(&join.table.source)) note(function->call);
    }
  };
  return walk;
}

Mentions mentions_in(const resolve::Resolved& resolved, const Object& object) {
  Mentions mentions;
  ast::Walk walk = walk_for_calls(resolved, mentions);
  walk.on_table = [&](const ast::TableReference&, const ast::ObjectName& name) {
    if (name.parts.size() != 1 || name.parts.front() != "DUAL")
      mentions.tables.push_back(resolved.catalog().resolve(Kind::table, name, object));
  };
  if (object.body) walk.over(*object.body);
  if (const ast::Query* query = resolve::query_of(object)) walk.over(*query);
  return mentions;
}

// A table made with LIKE or CLONE has the original's definition, but never runs that query.
bool runs_its_definition(const Object& object) {
  if (object.body) return true;
  return resolve::query_of(object) && (object.has_query() || !object.written || !object.written->copy_of);
}

}  // namespace

const Object* copied_by(const Object& object) {
  const bool copies =
      object.kind == Kind::stream || (object.kind == Kind::table && object.written && object.written->is_clone);
  if (!copies || !object.source) return nullptr;
  const Object* source = object.kind == Kind::stream ? catalog::source_of(object).object : object.source->object;
  if (source) source = &catalog::referent_of(*source);
  return source && source->kind < Kind::stream && source != &object ? source : nullptr;
}

Statements::Statements(const Compilation& compilation) : compilation_(compilation) {
  add_definitions();
  add_steps();
}

std::size_t Statements::relation_of(const Object& object) {
  const Object& meant = catalog::referent_of(object);
  if (!meant.defined && !meant.local) return relation_of(meant.name);
  // Each run that reaches a CREATE in a body gets its own object, so match these by the statement.
  const void* key = meant.local ? static_cast<const void*>(meant.written) : &meant;
  const auto [entry, is_new] = defined_.try_emplace(key, graph.relations.size());
  if (is_new) graph.relations.push_back({.name = meant.name, .object = &meant});
  return entry->second;
}

std::size_t Statements::relation_of(const Name& name) {
  const auto [entry, is_new] = outside_.try_emplace(name, graph.relations.size());
  if (is_new) graph.relations.push_back({.name = name});
  return entry->second;
}

void Statements::add_definitions() {
  std::vector<const Object*> objects;
  for (const Object* object : compilation_.catalog.objects()) {
    if (!object->counts() || (object->kind > Kind::stream && !object->body)) continue;
    if (object->kind <= Kind::stream) relation_of(*object);
    if (runs_its_definition(*object) || copied_by(*object)) objects.push_back(object);
  }
  constexpr std::size_t worth_a_thread = 256;
  std::vector<Mentions> mentions(objects.size());
  parallel_for(objects.size(), at_most(compilation_.request.input.jobs, objects.size() / worth_a_thread),
               [&](std::size_t i) {
                 if (runs_its_definition(*objects[i])) mentions[i] = mentions_in(compilation_.resolved, *objects[i]);
               });
  for (std::size_t i = 0; i < objects.size(); ++i) {
    Statement& statement = all.emplace_back(Statement{.definition = objects[i], .actors = {objects[i]}});
    for (const auto& [name, match] : mentions[i].tables)
      statement.reads.push_back(match.object ? relation_of(*match.object) : relation_of(name));
    if (const Object* source = copied_by(*objects[i])) statement.reads.push_back(relation_of(*source));
    if (objects[i]->kind <= Kind::stream) statement.writes.push_back(relation_of(*objects[i]));
    statement.calls = std::move(mentions[i].functions);
  }
}

void Statements::add_steps() {
  // A procedure's statement appears once for each caller, and its names may resolve to different tables each time.
  std::map<std::tuple<const ast::Statement*, std::vector<std::size_t>, std::vector<std::size_t>>, std::size_t> known;
  for (const pipelines::Run& run : compilation_.dataflow.runs) {
    if (run.owner && run.owner->dropped) continue;
    for (const pipelines::Step& step : run.steps) {
      const auto* create = step.statement->as<ast::Create>();
      const bool makes_relation = create && step.made && create->kind <= Kind::stream;
      if (!step.dml && !makes_relation) continue;
      Statement statement{.step = &step};
      for (const pipelines::Access& read : step.reads) {
        if (!read.through_view) statement.reads.push_back(relation_of(*read.object));
      }
      for (const pipelines::Access& target : step.targets) statement.writes.push_back(relation_of(*target.object));
      const auto [entry, is_new] = known.try_emplace({step.statement, statement.reads, statement.writes}, all.size());
      if (is_new) {
        Mentions mentions;
        if (step.dml) walk_for_calls(compilation_.resolved, mentions).over(*step.dml);
        if (create && create->query) {
          mentions = mentions_in(compilation_.resolved, *step.made);
          // The tracer omits a view's inputs, since creating a view reads no rows.
          for (const auto& [name, match] : step.consumes ? decltype(mentions.tables)() : mentions.tables)
            statement.reads.push_back(match.object ? relation_of(*match.object) : relation_of(name));
        }
        statement.calls = std::move(mentions.functions);
        all.push_back(std::move(statement));
      }
      std::vector<const Object*>& actors = all[entry->second].actors;
      for (const Object* actor : {run.owner, step.within}) {
        if (actor && !std::ranges::contains(actors, actor)) actors.push_back(actor);
      }
    }
  }
}

// Searches a graph whose vertices are the relations followed by the statements. A function's body has an edge to each
// statement that may call it.
std::vector<std::size_t> Statements::around(std::span<const std::size_t> starts) const {
  const std::size_t first = graph.relations.size();
  ListsByName<std::size_t> functions;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].definition && all[i].definition->kind == Kind::function)
      functions[all[i].definition->name.object].push_back(i);
  }
  std::vector<catalog::Edge> edges;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const std::size_t read : all[i].reads) edges.push_back({read, first + i});
    for (const std::size_t written : all[i].writes) edges.push_back({first + i, written});
    for (const std::string_view name : all[i].calls) {
      for (const std::size_t body : functions[std::string(name)]) edges.push_back({first + body, first + i});
    }
  }
  const catalog::Graph flows(first + all.size(), edges);
  using enum catalog::Graph::Direction;
  std::vector<std::size_t> reached = flows.reach(starts, {.direction = upstream});
  reached.append_range(flows.reach(starts, {.direction = downstream}));
  std::erase_if(reached, [&](std::size_t vertex) { return vertex >= first; });

  // Each relation reached needs its writers, its readers, and the callers of those readers.
  std::vector<bool> wanted(first + all.size());
  std::vector<std::size_t> pending = reached;
  for (const std::size_t relation : reached) {
    for (const catalog::Edge& edge : flows.into(relation)) wanted[edge.from] = true;
  }
  for (std::vector<bool> seen(wanted.size()); !pending.empty();) {
    const std::size_t vertex = pending.back();
    pending.pop_back();
    for (const catalog::Edge& edge : flows.out_of(vertex)) {
      if (edge.to < first || seen[edge.to]) continue;
      seen[edge.to] = wanted[edge.to] = true;
      pending.push_back(edge.to);
    }
  }
  std::vector<std::size_t> statements;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (wanted[first + i]) statements.push_back(i);
  }
  return statements;
}

}  // namespace dtplan::analysis::lineage

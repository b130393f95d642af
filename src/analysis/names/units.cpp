#include "analysis/lineage/statements.h"
#include "analysis/names/names.h"
#include "resolve/statements.h"
#include "sql/ast/walk.h"

namespace dtplan::analysis::names {

bool Symbol::operator==(const Symbol& other) const {
  return kind == other.kind && name == other.name && table == other.table && is_same_place(span, other.span) &&
         (kind != Kind::object || !object || !other.object || object->name == other.object->name);
}

Symbol symbol_of(const Object& object) {
  const Object* meant = object.defined || !object.current.object ? &object : object.current.object;
  if (!meant->defined && !meant->local) return {.name = meant->name.object, .table = meant->name};
  return {.name = meant->name.object, .span = meant->span, .object = meant};
}

Symbol symbol_of(const resolve::Reference& table) {
  return table.object ? symbol_of(*table.object) : Symbol{.name = table.name.object, .table = table.name};
}

Occurrence occurrence_of(Symbol symbol, Span extent) {
  const std::optional<Span> spelt = spelt_in(extent, symbol.name);
  const Span definition = symbol.span;
  return {.symbol = std::move(symbol),
          .span = spelt.value_or(extent),
          .extent = extent,
          .is_spelt = spelt.has_value(),
          .declares = is_same_place(extent, definition),
          .definition = definition};
}

const Object* model_of(const Object& object) {
  if (const Object* copied = lineage::copied_by(object)) return copied;
  const bool is_copy = object.written && object.written->copy_of && object.source && object.source->object;
  return is_copy ? &catalog::referent_of(*object.source->object) : nullptr;
}

Names::Names(const Compilation& whole_project) : compilation(whole_project) {
  for (const Object& object : compilation.catalog.all()) {
    if (!object.defined || object.local || object.kind > catalog::Kind::pipe) continue;
    add_unit({.object = &object, .script = object.session.script, .span = object.statement});
  }
  // A procedure's statement appears once for each caller, and its names may resolve to different tables each time.
  std::set<std::tuple<const ast::Statement*, std::string, std::string>> seen;
  for (const pipelines::Run& run : compilation.dataflow.runs) {
    for (const pipelines::Step& step : run.steps) {
      if (step.made && unit_of_.contains(step.made)) continue;
      if (!seen.emplace(step.statement, step.scope.database, step.scope.schema).second) continue;
      add_unit({step.made, &step, step.within ? step.within->session.script : step.scope.script, step.statement->span});
    }
  }
}

void Names::add_unit(const Unit& unit) {
  if (unit.object) unit_of_[unit.object] = units_.size();
  units_in_[unit.script].push_back(&units_.emplace_back(unit));
}

const Unit* Names::unit_of(const Object& object) const {
  const auto found = unit_of_.find(&object);
  return found == unit_of_.end() ? nullptr : &units_[found->second];
}

std::unique_ptr<resolve::Bound> Names::bind(const Unit& unit) const {
  const resolve::Resolved& resolved = compilation.resolved;
  if (!unit.step) {
    const bool is_copy = unit.object->written && unit.object->written->copy_of;
    return is_copy || !unit.object->definition ? nullptr : resolved.bind(*unit.object);
  }
  const pipelines::Step& step = *unit.step;
  const Object script{.session = step.scope, .home = {step.scope.database, step.scope.schema}};
  const resolve::Environment environment{
      resolved, step.within ? *step.within : script,
      [&](const resolve::Reference& table) { return table.object ? resolved.relation(*table.object) : nullptr; }};
  if (auto changed = step.dml ? resolve::bind_statement(*step.dml, environment) : nullptr) return changed;
  const auto* create = step.statement->as<ast::Create>();
  const ast::Query* query = create ? create->query.get() : step.dml ? step.dml->query.get() : nullptr;
  return query ? resolve::bind_statement(*query, environment) : nullptr;
}

const resolve::Bound* Names::bound(const Unit& unit) {
  if (!bound_.contains(&unit)) bound_[&unit] = bind(unit);
  return bound_[&unit].get();
}

std::vector<std::string> Names::tables_named(const Unit& unit) const {
  std::vector<std::string> tables;
  ast::Walk walk;
  walk.on_table = [&](const ast::TableReference&, const ast::ObjectName& name) {
    tables.push_back((unit.step ? unit.step->scope : unit.object->session).written(name).object);
  };
  if (unit.step) {
    if (unit.step->dml) walk.over(*unit.step->dml);
    for (const pipelines::Access& target : unit.step->targets) tables.push_back(target.object->name.object);
  }
  if (!unit.object) return tables;
  if (unit.object->body) walk.over(*unit.object->body);
  if (const ast::Query* query = resolve::query_of(*unit.object)) walk.over(*query);
  if (const Object* model = model_of(*unit.object)) tables.push_back(model->name.object);
  return tables;
}

}  // namespace dtplan::analysis::names

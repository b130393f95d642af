#include "pipelines/convert/lost_rows.h"

#include <algorithm>

#include "base/text.h"
#include "pipelines/streams.h"

namespace dtplan::pipelines {
namespace {

std::string doer_of(const Use& use) { return use.run->owner ? use.run->owner->quoted() : describe(use.step->head); }

bool deletes(const Step& step) {
  return step.dml &&
         (step.dml->verb == ast::Dml::Verb::remove ||
          std::ranges::contains(step.dml->clauses, ast::MergeClause::Action::remove, &ast::MergeClause::action));
}

bool is_named(const Object* object, const Object& table) {
  return object && (object->name == table.name || object->current.object == &table);
}

}  // namespace

std::vector<const Object*> sources_of(const Conversion& conversion, const Dataflow& dataflow) {
  std::vector<const Object*> sources;
  for (const Access& read : dataflow.run_of(*conversion.task)->steps.back().reads) {
    if (read.object->kind == Kind::stream) {
      sources.append_range(tables_under(*read.object, dataflow));
      continue;
    }
    sources.push_back(read.object);
    for (const Link& link : dataflow.under(*read.object)) sources.push_back(link.object);
  }
  return sources;
}

LostRows::LostRows(const Dataflow& dataflow) : dataflow_(dataflow) {
  for (const Object& object : dataflow.catalog.all()) {
    if (!object.removals.empty() && object.is_table()) removed_.emplace(object.name.object, &object);
  }
  for (const Action& action : dataflow.catalog.actions()) {
    if (action.verb == Action::Verb::rename || action.verb == Action::Verb::swap) moves_.push_back(&action);
  }
  for (const Run& run : dataflow.runs) {
    for (const Step& step : run.steps) {
      const auto* alter = step.statement->as<ast::Alter>();
      if (alter && std::holds_alternative<ast::Alter::Rename>(alter->action) && !step.targets.empty())
        renamed_.emplace(step.targets.front().object, Use{&run, &step});
    }
  }
}

// Where a script replaces, drops, renames or swaps the table, if one does.
std::optional<std::string> LostRows::replacer_of(const Object& table, const Object& target) const {
  if (table.defined) {
    const project::Deployment deployment = table.deployment();
    const bool with_target =
        target.written && target.written->or_replace && target.position.history == table.position.history;
    const bool may_rerun = deployment != project::Deployment::versioned && deployment != project::Deployment::dump;
    if (table.contested || deployment == project::Deployment::dbt || deployment == project::Deployment::sqlmesh ||
        (table.kind != Kind::view && table.written->or_replace && may_rerun && !with_target))
      return describe(table.span);
  }
  for (auto [at, end] = removed_.equal_range(table.name.object); at != end; ++at) {
    if (!is_named(at->second, table)) continue;
    const Removal& last = at->second->removals.back();
    if (!last.position.precedes(target.position)) return describe(last.span);
  }
  for (const Action* listed : moves_) {
    const Action& move = *listed;
    if (move.position.precedes(target.position)) continue;
    const auto* written = move.object->written;
    const bool had_name = written && !written->name.parts.empty() && written->name.parts.back() == table.name.object;
    if (is_named(move.object, table) || is_named(move.other, table) || had_name ||
        (!written && upper(move.object->span.text()).ends_with(table.name.object)))
      return describe(move.place());
  }
  return std::nullopt;
}

std::optional<std::string> LostRows::clearer_of(const Object& table, const Conversion& conversion) const {
  for (const Use& use : dataflow_.writers(table)) {
    for (const Step& step : use.run->steps) {
      if (!std::ranges::contains(step.targets, &table, &Access::object)) continue;
      if (deletes(step) ? !conversion.follows_deletes : step.effect == Effect::rewrites || step.removes())
        return doer_of({use.run, &step});
    }
  }
  if (const auto found = renamed_.find(&table); found != renamed_.end()) return doer_of(found->second);
  return table.kind == Kind::view ? std::nullopt : replacer_of(table, *conversion.target);
}

std::optional<std::string> LostRows::why(const Conversion& conversion) const {
  if (conversion.shape == Conversion::Shape::rebuild) return std::nullopt;
  const Step& step = dataflow_.run_of(*conversion.task)->steps.back();
  for (const Object* source : sources_of(conversion, dataflow_)) {
    if (const auto clearer = clearer_of(*source, conversion))
      return fmt("{} clears rows out of {}. The task's table keeps them, but a dynamic table would lose them", *clearer,
                 source->quoted());
    if (conversion.follows_deletes) continue;
    if (source->kind == Kind::dynamic_table || source->kind == Kind::external_table)
      return fmt("a refresh may clear rows out of {}. The task's table keeps them, but a dynamic table would lose them",
                 source->quoted());
    if (dataflow_.unseen_words.contains(upper(source->name.object)))
      return fmt("code that dtplan cannot read may clear rows out of {}", source->quoted());
  }
  for (const Use& use : dataflow_.writers(*conversion.target)) {
    if (!use.run->owner && use.step->statement != step.statement)
      return fmt("{} writes {} too, and those rows would be lost", doer_of(use), conversion.target->quoted());
  }
  const ast::Create* create = conversion.target->written;
  if (create && (create->query || create->is_clone))
    return fmt("{} is created with rows of its own, which would be lost", conversion.target->quoted());
  return std::nullopt;
}

}  // namespace dtplan::pipelines

#include "change/compare/deployment.h"

#include <algorithm>
#include <ranges>

#include "base/flat_containers.h"
#include "change/syntax/tokens.h"
#include "change/tools/migrations.h"
#include "change/tools/tool.h"

namespace dtplan::change {
namespace {

using enum PlannedChange::Kind;

bool may_name(const ast::ObjectName& written, const Name& name) {
  const auto typed = name_from_parts(written.parts);
  return typed && (name.ends_with(*typed) || typed->ends_with(name));
}

}  // namespace

Finding finding_about(const Object& object, std::string rule, Confidence confidence, std::string message) {
  return {.rule = std::move(rule),
          .confidence = confidence,
          .message = std::move(message),
          .object = object.name.text(),
          .span = object.span,
          .statement = object.statement};
}

Deployment::Deployment(const Side& old_side, const Side& new_side)
    : before(old_side),
      after(new_side),
      planned_(new_side.catalog.id_limit()),
      renamed_from_(terraform_renames(old_side, new_side)) {
  renamed_away_.insert_range(renamed_from_ | std::views::values);
  choose_migrations();
  choose_actions();
  for (const catalog::ParsedScript& script : after.analysis.compilation->scripts) {
    if (!runs_whole(*script.source)) continue;
    for (const ast::Statement& statement : script.parsed->statements) {
      const auto* drop = statement.as<ast::Drop>();
      const auto* create = statement.as<ast::Create>();
      const ast::ObjectName* name = drop && !drop->undo            ? &drop->name
                                    : create && create->or_replace ? &create->name
                                                                   : nullptr;
      if (name && !name->parts.empty()) cleared_.emplace(name->parts.back(), name);
    }
  }
  for (const Object* object : after.live()) planned_[object->id] = decide(*object);
  rebuild_sqlmesh_descendants(after, planned_);
  for (const catalog::Action* action : actions_) {
    if (!action->statement->as<ast::Alter>()) continue;
    // The catalog does not record changes to clustering, since no verdict depends on them, so search the text.
    const std::string words = meaning_of(action->statement->span.text());
    if (!action->target.object || !(words.contains(" CLUSTER BY ") || words.ends_with(" CLUSTERING KEY"))) continue;
    PlannedChange& altering = planned_[action->target.object->id];
    if (altering.kind == untouched)
      altering = {altered, altering.origin, {.options = {"clustering"}}, "ALTER changes it in place"};
  }
}

void Deployment::choose_migrations() {
  const Migrations applied(before.analysis.compilation->repository);
  for (const catalog::ParsedScript& parsed : after.analysis.compilation->scripts) {
    const project::Script& script = *parsed.source;
    if (project::is_migration(script.deployment) && applied.is_followed_by(script)) whole_.insert(&script);
  }
  findings_ = find_irregular_migrations(applied, Migrations(after.analysis.compilation->repository));
}

void Deployment::choose_actions() {
  const auto changes_an_object = [](const catalog::Action& action) {
    using enum catalog::Action::Verb;
    return action.verb == alter || action.verb == drop || action.is_move();
  };
  // Unchanged files share their statements between the two sides, so only the other files need comparing.
  FlatSet<const ast::Statement*> gone;
  for (const catalog::Action& action : before.catalog.actions()) {
    if (changes_an_object(action)) gone.insert(action.statement);
  }
  FlatSet<const ast::Statement*> shared;
  for (const catalog::Action& action : after.catalog.actions()) {
    if (gone.erase(action.statement) > 0) shared.insert(action.statement);
  }
  std::multiset<std::string> already_run;
  for (const ast::Statement* statement : gone) already_run.insert(meaning_of(statement->span.text()));
  for (const catalog::Action& action : after.catalog.actions()) {
    if (!changes_an_object(action)) continue;
    const project::Script& script = *action.session.script;
    const bool is_new =
        !shared.contains(action.statement) && already_run.extract(meaning_of(action.statement->span.text())).empty();
    if (project::is_migration(script.deployment) ? runs_whole(script) : is_new) actions_.push_back(&action);
  }
}

bool Deployment::is_cleared(const Object& object) const {
  const auto [first, last] = cleared_.equal_range(object.name.object);
  return std::any_of(first, last, [&](const auto& entry) { return may_name(*entry.second, object.name); });
}

PlannedChange Deployment::decide(const Object& object) {
  const Name first_name = first_name_of(object);
  const bool runs = runs_whole(*object.session.script);
  // Find the object on the old side. A CREATE that runs in this deployment affects whichever object has the name now.
  // One that ran earlier still belongs to the object that it created, even if that was renamed since.
  PlannedChange planned{.origin = runs ? nullptr : before.created_as(first_name, object, after)};
  if (!planned.origin) planned.origin = before.named(first_name, object, after);
  if (!planned.origin && renamed_from_.contains(&object)) planned.origin = renamed_from_.at(&object);
  if (!planned.origin) return {.kind = created};
  planned.edits = edits_between(before, *planned.origin, after, object);

  const Tool& tool = tool_of(object);
  tool.plan({tool, before, after, *planned.origin, object, runs, is_cleared(object), planned, findings_});
  if (planned.kind == untouched && planned.edits.any())
    planned = {altered, planned.origin, planned.edits, "ALTER changes it in place"};
  return planned;
}

bool Deployment::drops(const Object& old_object) const {
  if (!old_object.defined || old_object.local || renamed_away_.contains(&old_object)) return false;
  const Tool& tool = tool_of(old_object);
  return tool.drops != nullptr && tool.drops(old_object, after);
}

std::vector<std::string> Deployment::assumptions() const {
  std::map<project::Deployment, std::string_view> by_style;
  for (const Object* object : after.live()) {
    if (planned(*object).kind != untouched) by_style[deployment_of(*object)] = tool_of(*object).assumption;
  }
  std::vector<std::string> said;
  for (const auto& [style, assumption] : by_style) {
    if (!assumption.empty() && !std::ranges::contains(said, assumption)) said.emplace_back(assumption);
  }
  return said;
}

}  // namespace dtplan::change

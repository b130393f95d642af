#include "change/tools/migrations.h"

#include "base/text.h"
#include "change/syntax/tokens.h"
#include "change/tools/tool.h"
#include "project/files/paths.h"

namespace dtplan::change {
namespace {

using project::Migration;

std::string migration_key(const Migration& migration) {
  std::string name = lower(project::name_of(migration.path));
  if (name.ends_with(".jinja")) name.resize(name.size() - 6);
  return name;
}

// With no settings file the root is inferred, and can move when folders are added or removed.
bool share_history(const Migration& a, const Migration& b) {
  const bool is_nested = project::is_within(a.history, b.history) || project::is_within(b.history, a.history);
  return a.history == b.history || (is_nested && !a.rules->configured && !b.rules->configured);
}

bool is_baseline(const Migration& migration) { return migration.name.kind == project::MigrationName::Kind::baseline; }

void plan_migrated_object(const ToolStep& step) {
  if (!step.script_runs) {
    if (!same_statement(step.was, step.is)) step.withhold("the migration that defines it does not run again");
    return;
  }
  run_statement(step);
  if (step.planned.kind != PlannedChange::Kind::replaced) return;
  if (deployment_of(step.is) == project::Deployment::always) step.planned.how += " on every deployment";
  if (deployment_of(step.is) == project::Deployment::repeatable && !step.planned.edits.any())
    step.planned.how += " with the rest of its changed script";
}

// Used when only file names show that there is a tool. It claims nothing specific to Flyway or schemachange.
const HistoryKeeper unknown_keeper{.name = "the migration tool",
                                   .same_checksum = same_but_for_line_ends,
                                   .stops_at = [](Irregularity, const Migration&) { return false; },
                                   .to_allow_late = "let the tool run migrations out of order"};

}  // namespace

const Tool migrations_tool{.plan = plan_migrated_object,
                           .assumption =
                               "Migrations: assumes that the base's migrations have been applied. New migrations, "
                               "changed repeatable ones and always-run ones run in full."};

const HistoryKeeper& keeper_of(const Migration& migration) {
  const project::MigrationTool tool = migration.rules->tool;
  return tool == project::MigrationTool::flyway         ? flyway_keeper
         : tool == project::MigrationTool::schemachange ? schemachange_keeper
                                                        : unknown_keeper;
}

Migrations::Migrations(const project::Repository& repository) : all_(&repository.migrations) {
  for (const auto& migration : repository.migrations) {
    if (!migration->is_known_to_tool()) continue;
    by_path_.emplace(migration->path, migration.get());
    by_name_.emplace(migration_key(*migration), migration.get());
    if (migration->is_versioned()) by_version_.emplace(migration->name.version, migration.get());
    if (migration->name.version.empty()) continue;
    for (const Migration** newest : {&newest_by_history_[migration->history],
                                     &newest_by_folder_[std::string(project::parent_of(migration->path))]}) {
      if (!*newest || project::naturally_before((*newest)->name.version, migration->name.version))
        *newest = migration.get();
    }
  }
  for (const project::Project& project : repository.projects) {
    for (const project::Script& script : project.scripts) {
      if (script.migration) scripts_.emplace(script.migration.get(), &script);
    }
  }
}

const Migration* Migrations::find(const Migration& migration) const {
  if (const auto same = by_path_.find(migration.path); same != by_path_.end()) return same->second;
  // Two migrations with the same name or version can be told apart only by path.
  if (migration.repeated) return nullptr;
  const Migration* moved = nullptr;
  for (auto [entry, end] = by_name_.equal_range(migration_key(migration)); entry != end; ++entry) {
    const Migration& other = *entry->second;
    if (share_history(other, migration) && !other.repeated) return &other;
    if (other.file && migration.file && same_but_for_line_ends(other.file->text(), migration.file->text()))
      moved = &other;
  }
  // With out-of-order on, schemachange runs any script that has a new name.
  const bool goes_by_name =
      migration.rules->tool == project::MigrationTool::schemachange && migration.rules->out_of_order;
  if (moved || !migration.is_versioned() || goes_by_name) return moved;
  for (auto [entry, end] = by_version_.equal_range(migration.name.version); entry != end; ++entry) {
    if (entry->second->history == migration.history && !entry->second->repeated) return entry->second;
  }
  return nullptr;
}

const project::Script* Migrations::find(const project::Script& script) const {
  if (!script.migration) return nullptr;
  const Migration* found = find(*script.migration);
  // A baseline migration runs only on an empty database, so it stands for the applied migrations.
  if (!found && is_baseline(*script.migration)) found = newest_in_history(*script.migration);
  return found ? script_of(*found) : nullptr;
}

const project::Script* Migrations::script_of(const Migration& migration) const {
  const auto found = scripts_.find(&migration);
  return found == scripts_.end() ? nullptr : found->second;
}

const Migration* Migrations::newest_in_history(const Migration& migration) const {
  const auto found = newest_by_history_.find(migration.history);
  return found == newest_by_history_.end() ? newest_in_folder(migration) : found->second;
}

const Migration* Migrations::newest_in_folder(const Migration& migration) const {
  const auto found = newest_by_folder_.find(project::parent_of(migration.path));
  return found == newest_by_folder_.end() ? nullptr : found->second;
}

bool Migrations::is_followed_by(const project::Script& script) const {
  const project::Script* old = find(script);
  if (!old || script.deployment == project::Deployment::always) return true;
  return script.deployment == project::Deployment::repeatable &&
         !keeper_of(*script.migration).same_checksum(old->sql.text(), script.sql.text());
}

}  // namespace dtplan::change

#include <algorithm>
#include <set>

#include "base/text.h"
#include "change/syntax/tokens.h"
#include "change/tools/migrations.h"
#include "project/files/paths.h"
#include "project/workspace.h"

namespace dtplan::change {
namespace {

using project::Migration;
using Standing = Migration::Standing;

Span first_difference(const SourceFile& was, const SourceFile& is) {
  const std::string_view text = is.text();
  int line = 1;
  const int last = is.position(static_cast<std::uint32_t>(text.size())).line;
  while (line < last && was.line(line) == is.line(line)) ++line;
  const auto begin = static_cast<std::uint32_t>(is.line(line).data() - text.data());
  return {&is, begin, begin + static_cast<std::uint32_t>(is.line(line).size())};
}

std::string quoted_name(const Migration& migration) { return fmt("`{}`", project::name_of(migration.path)); }

class HistoryReview {
 public:
  HistoryReview(const Migrations& before, const Migrations& after) : before_(before), after_(after) {
    for (const auto& old : before.all()) {
      old_paths_.emplace(old->path, old->standing);
      if (!old->rules->has_more_roots) had_one_root_.insert(old->rules->root);
      if (old->file) old_texts_.insert(old->file->text());
      if (old->standing == Standing::outside) set_apart_.emplace(project::parent_of(old->path), '/');
      if (old->standing == Standing::misnamed) set_apart_.emplace(project::parent_of(old->path), initial_of(*old));
    }
    for (const auto& migration : after.all()) {
      if (!migration->is_known_to_tool()) continue;
      rules_.emplace(migration->rules->root, migration->rules);
      versions_.emplace(migration->rules->root, migration->name.version);
    }
  }

  std::vector<Finding> run() && {
    for (const auto& migration : after_.all()) {
      if (!migration->file) continue;
      if (!migration->is_known_to_tool()) {
        check_not_run(*migration);
      } else if (!migration->expected.empty() && had_one_root_.contains(migration->rules->root) &&
                 !before_.find(*migration)) {
        report_outside(*migration);
      } else if (migration->is_versioned()) {
        const Migration* old = before_.find(*migration);
        old ? check_applied(*old, *migration) : check_order(*migration);
      }
    }
    for (const auto& old : before_.all()) {
      if (old->file && old->standing == Standing::runs && !after_.find(*old)) check_removed(*old);
    }
    return std::move(findings_);
  }

 private:
  static char initial_of(const Migration& migration) { return lower(project::name_of(migration.path).front()); }

  Finding& report(const Migration& migration, std::string rule, Severity severity, std::string message,
                  std::string help) {
    return findings_.emplace_back(Finding{.rule = std::move(rule),
                                          .severity = severity,
                                          .confidence = Confidence::likely,
                                          .message = std::move(message),
                                          .help = std::move(help),
                                          .source = keeper_of(migration).source,
                                          .span = project::first_line(*migration.file)});
  }

  // Reports that the tool will stop at this irregularity. Returns null if it will not.
  Finding* report_stop(Irregularity irregularity, const Migration& migration, std::string_view what, std::string help) {
    const HistoryKeeper& keeper = keeper_of(migration);
    if (!keeper.stops_at(irregularity, migration)) return nullptr;
    if (irregularity < Irregularity::late && !keeper.to_accept_edit.empty())
      help += fmt(", or {}", keeper.to_accept_edit);
    return &report(migration, "deploy-stopped", Severity::error, fmt("{} will stop: {}", keeper.name, what),
                   std::move(help));
  }

  void check_applied(const Migration& was, const Migration& is) {
    if (!was.file) return;
    const HistoryKeeper& keeper = keeper_of(is);
    const project::Script* old_script = before_.script_of(was);
    const project::Script* script = after_.script_of(is);
    const bool includes = script && old_script && !script->included.empty();
    const std::string_view old_text = includes ? old_script->sql.text() : was.file->text();
    const std::string_view text = includes ? script->sql.text() : is.file->text();
    const bool is_edited = !keeper.same_checksum(old_text, text);
    const bool is_renamed = was.name.description != is.name.description;
    if (!is_edited && !is_renamed) return;
    const std::string what =
        is_renamed ? fmt("{} has the version of the applied migration {}", quoted_name(is), quoted_name(was))
                   : fmt("the applied migration {} was edited", quoted_name(is));
    const std::string help = is_renamed ? "restore its name, and put any change in a new migration"
                                        : "restore the file and put the change in a new migration";
    Finding* finding = report_stop(is_renamed ? Irregularity::renamed : Irregularity::edited, is, what, help);
    if (!finding) {
      const bool matters = !same_meaning(old_text, text);
      // An edit may just be fixing a migration that failed. But a new name with new statements is a different
      // migration.
      finding = matters && is_renamed
                    ? &report(is, "edit-not-deployed", Severity::error, what + ", so it will never run",
                              "give it a version higher than all the others")
                    : &report(is, "migration-edited", matters ? Severity::warning : Severity::note,
                              what + (matters ? ", and will not run again" : ", with no change to its meaning"), "");
    }
    if (!is_renamed) finding->span = first_difference(*was.file, *is.file);
  }

  void check_order(const Migration& migration) {
    const auto is_ahead = [&](const Migration* applied) {
      return applied && !project::naturally_before(applied->name.version, migration.name.version);
    };
    const Migration* newest = before_.newest_in_history(migration);
    // A duplicate version has its own finding, unless the duplicate is in another history.
    if (migration.rules->out_of_order || !is_ahead(newest) ||
        (migration.repeated && migration.history == migration.rules->root))
      return;
    const std::string what = fmt("the new migration {} sorts before {}, which has been applied", quoted_name(migration),
                                 quoted_name(*newest));
    std::string help =
        fmt("give it a version higher than all the others, or {}. If you already allow that on the tool's command "
            "line, set `out_of_order = true` under [project] in dtplan.toml",
            keeper_of(migration).to_allow_late);
    // Unless the settings say otherwise, the migration's folder may be deployed as a separate history.
    const bool is_sure = (migration.rules->configured && !migration.rules->has_more_roots) ||
                         is_ahead(before_.newest_in_folder(migration));
    if (is_sure && report_stop(Irregularity::late, migration, what, help)) return;
    report(migration, "edit-not-deployed", is_sure ? Severity::error : Severity::warning, what + ", so it will not run",
           std::move(help));
  }

  void check_removed(Migration old) {
    const auto rules = rules_.find(old.rules->root);
    const bool is_repeatable = old.name.kind == project::MigrationName::Kind::repeatable;
    if (!old.is_versioned() && !is_repeatable) return;
    const std::string what = fmt("the applied migration `{}` was removed or renamed", old.file->path());
    Finding* finding = nullptr;
    if (rules != rules_.end()) {
      old.rules = rules->second;
      const Migration* newest = after_.newest_in_history(old);
      const bool is_newest =
          !is_repeatable && (!newest || !project::naturally_before(old.name.version, newest->name.version));
      finding =
          report_stop(is_newest ? Irregularity::removed_newest : Irregularity::removed, old, what, "restore the file");
    }
    if (!finding && !is_repeatable)
      finding = &report(old, "migration-edited", Severity::warning, what + ", which undoes nothing", "");
    if (finding) finding->span = {};  // the file is gone
  }

  void report_outside(const Migration& file) {
    report(file, "edit-not-deployed", Severity::error,
           fmt("{} will never run {}: it searches only {}", keeper_of(file).name, quoted_name(file), file.expected),
           "move it there, or list it in `exclude` under [project] in dtplan.toml if it is not meant to run");
  }

  void check_not_run(const Migration& file) {
    const auto old = old_paths_.find(file.path);
    if (old != old_paths_.end() && old->second > Standing::covered) return;
    const std::string_view tool = keeper_of(file).name;
    const std::string_view folder = project::parent_of(file.path);
    const bool is_new = !old_texts_.contains(file.file->text());
    if (file.standing == Standing::outside) {
      // A folder that already held files that never run, or that repeats a known version, is probably an archive or
      // belongs to another environment.
      const bool is_apart = set_apart_.contains({folder, '/'}) ||
                            (file.is_versioned() && versions_.contains({file.rules->root, file.name.version}));
      if (is_new && !is_apart) report_outside(file);
      return;
    }
    const std::string what = fmt("{} is not named like {}", quoted_name(file), file.expected);
    std::string help = "rename it, or move it away from the migrations if it is not meant to run";
    if (file.rules->configured && report_stop(Irregularity::misnamed, file, what, help)) {
      // Only some versions of schemachange stop at such a name, so only warn if the file does not look like a
      // migration.
      if (file.standing == Standing::stray && !file.rules->validates_names)
        findings_.back().severity = Severity::warning;
      return;
    }
    if (file.standing == Standing::stray || !is_new) return;
    const bool is_custom =
        !std::string_view("vra").contains(initial_of(file)) && set_apart_.contains({folder, initial_of(file)});
    report(file, "edit-not-deployed", is_custom ? Severity::warning : Severity::error,
           fmt("{}, so {} will never run it", what, tool), std::move(help));
  }

  const Migrations& before_;
  const Migrations& after_;
  std::map<std::string_view, Standing> old_paths_;
  std::set<std::string_view> old_texts_;
  std::set<std::string_view> had_one_root_;
  // Where the base already has files that never run: a folder with the first letter of a misnamed file, or with '/' if
  // the tool does not search that folder.
  std::set<std::pair<std::string_view, char>> set_apart_;
  std::map<std::string_view, std::shared_ptr<const project::MigrationRules>> rules_;  // the new side's, by root
  std::set<std::pair<std::string_view, std::string_view>> versions_;  // the new side's, as root and version
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> find_irregular_migrations(const Migrations& before, const Migrations& after) {
  return HistoryReview(before, after).run();
}

}  // namespace dtplan::change

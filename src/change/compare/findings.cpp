#include "change/compare/findings.h"

#include <algorithm>

#include "analysis/gate.h"
#include "base/text.h"
#include "change/baseline/fingerprint.h"
#include "change/compare/hazards.h"
#include "change/syntax/tokens.h"
#include "knowledge/rule_pages.h"
#include "project/files/paths.h"

namespace dtplan::change {
namespace {

using model::Verdict;
using Place = std::pair<const SourceFile*, std::uint32_t>;

Place place_of(Span span) { return {span.file, span.begin}; }

bool is_compile_error(const Finding& finding) { return knowledge::find_rule(finding.rule)->group == "compile"; }

bool says_why_full(const Finding& finding) {
  const std::string_view kind = knowledge::find_rule(finding.rule)->field("class");
  return finding.severity != Severity::note && (kind == "blocker" || kind == "upstream" || kind == "complex");
}

// All of a table's errors under one rule share a fingerprint, so an old error must not hide a different new one.
bool is_another_error(const Finding& was, const Imprint& old, const Finding& is, const Imprint& now) {
  return is.severity == Severity::error && !is.rule.starts_with("budget-") &&
         ((old.detail != now.detail && was.message != is.message) || is.also.size() > was.also.size() ||
          is.affected.size() > was.affected.size());
}

// Maps each renamed object to its old self. A new FULL table also counts as renamed if a removed one had its query.
using Predecessors = std::map<const Object*, const Object*>;

Predecessors find_predecessors(const Deployment& deployment, const Diff& diff) {
  Predecessors found;
  for (const Object* object : deployment.after.live()) {
    const Object* origin = deployment.planned(*object).origin;
    if (origin && origin->name != object->name && !deployment.after.named(origin->name, *origin, deployment.before))
      found.emplace(object, origin);
  }
  std::map<std::string, const Object*> removed;
  for (const TableChange& change : diff.changes) {
    if (!change.after)
      removed.emplace(meaning_of(diff.before(change)->query_text),
                      &deployment.before.object(diff.before(change)->object));
  }
  for (const TableChange& change : diff.changes) {
    const bool may_be_renamed =
        !change.before && !removed.empty() && diff.after(change)->outcome.verdict == Verdict::full;
    if (auto same = may_be_renamed ? removed.extract(meaning_of(diff.after(change)->query_text))
                                   : decltype(removed)::node_type())
      found.emplace(&deployment.after.object(diff.after(change)->object), same.mapped());
  }
  return found;
}

std::vector<Imprint> imprints_under_new_names(std::span<const Finding> findings, const Predecessors& predecessors) {
  std::map<std::string, std::string> new_names;
  for (const auto& [is, was] : predecessors) new_names.emplace(was->name.text(), is->name.text());
  std::vector<Imprint> imprints = imprints_of(findings);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const auto name = new_names.find(findings[i].object);
    if (name == new_names.end()) continue;
    Finding renamed = findings[i];
    renamed.object = name->second;
    imprints[i] = imprints_of({&renamed, 1}).front();
  }
  return imprints;
}

void separate_new_from_resolved(const Predecessors& predecessors, Diff& diff) {
  const auto& was = diff.sides.before.findings;
  const auto& is = diff.sides.after.findings;
  const std::vector<Imprint> old_imprints = imprints_under_new_names(was, predecessors);
  const std::vector<Imprint> new_imprints = imprints_of(is);
  Matching matching = match(old_imprints, new_imprints);
  for (std::size_t i = 0; i < is.size(); ++i) {
    const auto old = matching.partners[i];
    // Fixing one of several faults brings the next one to the front, which is not a new fault.
    const bool is_partly_mended = old && is[i].also.size() < was[*old].also.size();
    const bool is_other =
        old && !is_partly_mended && is_another_error(was[*old], old_imprints[*old], is[i], new_imprints[i]);
    // A project that is already over its budget fails if the change raises its cost further.
    const bool overspends = is[i].rule == "budget-exceeded" && diff.credits_delta.expected > least_credits;
    if (!matching.known[i] || is_other || overspends) diff.findings.push_back(is[i]);
  }
  for (std::size_t i = 0; i < was.size(); ++i) {
    if (matching.gone[i]) diff.resolved.push_back(was[i]);
  }
}

// Drops findings that only repeat another, such as a broken reader whose stream is already reported as stale.
void keep_one_for_each_cause(std::vector<Finding>& hazards, std::vector<Finding>& findings) {
  std::set<std::string> orphans;
  for (const auto* list : {&hazards, &findings}) {
    for (const Finding& finding : *list) {
      if (finding.rule == "stream-source-replaced" || finding.rule == "stage-replaced-under-dependents")
        orphans.insert(finding.object);
    }
  }
  std::erase_if(hazards, [&](const Finding& hazard) {
    return hazard.rule == "reader-broken" && orphans.contains(hazard.object);
  });

  std::set<std::string> miscompiled;
  std::set<Place> miscompiled_places;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::error || !is_compile_error(finding)) continue;
    miscompiled.insert(finding.object);
    miscompiled_places.insert(place_of(finding.span));
  }
  // Drop a `reader-broken` warning if the object has a compile error elsewhere, which is the more certain finding.
  std::erase_if(hazards, [&](const Finding& hazard) {
    return hazard.rule == "reader-broken" && hazard.severity != Severity::error &&
           miscompiled.contains(hazard.object) && !miscompiled_places.contains(place_of(hazard.span));
  });
  std::set<Place> broken_places;
  std::set<std::string> broken;
  for (const Finding& hazard : hazards) {
    if (hazard.rule != "reader-broken") continue;
    broken_places.insert(place_of(hazard.span));
    if (hazard.severity == Severity::error) broken.insert(hazard.object);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    constexpr std::array<std::string_view, 5> effects = {"column-count-mismatch", "column-list-mismatch",
                                                         "unknown-function", "task-never-runs", "task-body-unseen"};
    return (is_compile_error(finding) && broken_places.contains(place_of(finding.span))) ||
           (broken.contains(finding.object) && std::ranges::contains(effects, finding.rule));
  });
}

void blame(Finding& finding, std::string_view why) {
  finding.is_regression = true;
  if (finding.label.empty() && finding.confidence != Confidence::certain) finding.label = why;
}

// Each table's verdict before the change, looked up by its name after the change.
class Verdicts {
 public:
  explicit Verdicts(const Deployment& deployment) {
    for (const Object* object : deployment.after.live()) {
      if (!deployment.after.table(*object)) continue;
      const Object* origin = deployment.before.named(object->name, *object, deployment.after);
      if (!origin) origin = origin_of(deployment, *object);
      const model::Table* was = origin ? deployment.before.table(*origin) : nullptr;
      // If several projects have a table of this name, use the best verdict, which has the most to lose.
      const auto verdict = was ? was->outcome.verdict : Verdict::incremental;
      const auto [entry, is_new] = verdicts_.try_emplace(object->name.text(), verdict);
      entry->second = std::min(entry->second, verdict);
    }
  }

  // A new table counts as one that was incremental.
  Verdict was(const std::string& name) const {
    const auto found = verdicts_.find(name);
    return found == verdicts_.end() ? Verdict::incremental : found->second;
  }

 private:
  std::map<std::string, Verdict> verdicts_;
};

// A warning is harmless if the table was already FULL, or already could not be deployed.
void excuse_harmless_warnings(const Deployment& deployment, std::vector<Finding>& findings) {
  if (!std::ranges::contains(findings, Severity::warning, &Finding::severity)) return;
  const Verdicts verdicts(deployment);
  for (Finding& finding : findings) {
    if (finding.severity != Severity::warning || finding.confidence == Confidence::unknown) continue;
    const auto is_no_worse = [&](const std::string& name) {
      const Verdict was = verdicts.was(name);
      return was == Verdict::full ? says_why_full(finding) : was != Verdict::incremental;
    };
    if (is_no_worse(finding.object) && std::ranges::all_of(finding.affected, is_no_worse))
      finding.severity = Severity::note;
  }
}

std::multimap<std::string_view, Finding*> causes_by_table(std::span<Finding> findings) {
  std::multimap<std::string_view, Finding*> causes;
  for (Finding& finding : findings) {
    if (!says_why_full(finding)) continue;
    causes.emplace(finding.object, &finding);
    for (const std::string& name : finding.affected) causes.emplace(name, &finding);
  }
  return causes;
}

// A new finding that turns a table FULL fails the check, whatever its confidence. A table that turns FULL with no such
// finding gets a `becomes-full` finding.
std::vector<Finding> mark_tables_that_turn_full(const Deployment& deployment, const Predecessors& predecessors,
                                                Diff& diff) {
  std::vector<Finding> own;
  std::set<std::string> newly_rejected;
  const auto new_causes = causes_by_table(diff.findings);
  std::set<std::string_view> unexcused;  // FULL tables whose causes no waiver or setting accepts
  for (const Finding& finding : diff.sides.after.findings) {
    if (!says_why_full(finding)) continue;
    unexcused.insert(finding.object);
    unexcused.insert_range(finding.affected);
  }
  for (const TableChange& change : diff.changes) {
    const model::Table* is = diff.after(change);
    if (is && is->outcome.verdict == Verdict::rejected && change.before &&
        diff.before(change)->outcome.verdict == Verdict::incremental)
      newly_rejected.insert(is->name.text());
    if (!is || is->outcome.verdict != Verdict::full) continue;
    const Object& object = deployment.after.object(is->object);
    const Object* origin = predecessors.contains(&object) ? predecessors.at(&object) : origin_of(deployment, object);
    const model::Table* was = change.before ? diff.before(change) : origin ? deployment.before.table(*origin) : nullptr;
    const bool is_chosen = is->declared_mode == model::Mode::full;
    if (was ? was->outcome.verdict != Verdict::incremental : is_chosen || is->outcome.confidence != Confidence::certain)
      continue;
    const std::string name = is->name.text();
    if (const auto cause = new_causes.find(name); cause != new_causes.end()) {
      blame(*cause->second, was ? "this fails the check, because the table was incremental before the change"
                                : "this fails the check, because the table is new");
    } else if (is_chosen || unexcused.contains(name)) {
      const auto& reasons = is->outcome.reasons;
      Finding& finding = own.emplace_back(finding_about(
          object, "becomes-full", is_chosen ? Confidence::certain : is->outcome.confidence,
          fmt("`{}` {}: {}", name, was ? "stops being incremental" : "is new, and will refresh in FULL mode",
              is_chosen || reasons.empty() ? "it now says REFRESH_MODE = FULL" : reasons.front().message)));
      if (is_chosen && is->mode_span) finding.span = is->mode_span;
      finding.is_regression = true;
    }
  }
  for (Finding& finding : diff.findings) {
    if (finding.is_unsettled && newly_rejected.contains(finding.object))
      blame(finding, "this fails the check, because the table was incremental before the change");
  }
  return own;
}

// A definition that was readable before the change and is not now fails the check.
void mark_definitions_made_unreadable(const Deployment& deployment, std::vector<Finding>& findings) {
  if (!std::ranges::contains(findings, Confidence::unknown, &Finding::confidence)) return;
  const auto is_unreadable = [](const Object& object) {
    return object.unreadable || object.session.script->unrendered || (object.define && object.define->unreadable);
  };
  std::set<std::string_view> files;  // files that defined an object that is now missing
  std::set<Place> causes;
  for (const Object* old : deployment.before.everything()) {
    if (is_unreadable(*old)) continue;
    const Object* now = deployment.after.named(old->name, *old, deployment.before);
    if (!now) files.insert(old->session.script->file->path());
    if (!now || !is_unreadable(*now)) continue;
    causes.insert(place_of(now->statement));
    if (now->unreadable) causes.insert(place_of(now->unreadable->span));
  }
  const std::set<std::string_view> unread = files_not_understood(deployment.after);
  for (Finding& finding : findings) {
    if (finding.confidence != Confidence::unknown || finding.severity == Severity::note || !finding.span) continue;
    const std::string_view path = finding.span.file->path();
    if (causes.contains(place_of(finding.span)) || causes.contains(place_of(finding.statement)) ||
        (files.contains(path) && unread.contains(path)))
      blame(finding, "this fails the check, because the definition could be read before the change");
  }
}

// If the change deletes the model, it is certainly missing, even when some packages are not installed.
void mark_deleted_models(const Deployment& deployment, std::vector<Finding>& findings) {
  if (!std::ranges::contains(findings, "missing-model", &Finding::rule)) return;
  std::set<std::string_view> old_files;
  std::set<const SourceFile*> unchanged;
  for (const auto& file : deployment.before.analysis.compilation->repository.sources) {
    unchanged.insert(file.get());
    if (file->path().ends_with(".sql") || file->path().ends_with(".py"))
      old_files.insert(project::stem_of(file->path()));
  }
  std::set<Place> told;
  for (Finding& finding : findings) {
    // If the referring file is unchanged, the model that it names existed before.
    if (finding.rule != "missing-model" ||
        !(old_files.contains(finding.object) || unchanged.contains(finding.span.file)))
      continue;
    if (!deployment.after.analysis.settings.rules.contains(finding.rule)) finding.severity = Severity::error;
    told.insert(place_of(finding.span));
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.rule == "definition-unknown" && told.contains(place_of(finding.span));
  });
}

void mark_tasks_left_suspended(const Deployment& deployment, std::vector<Finding>& findings) {
  if (!std::ranges::contains(findings, "task-never-runs", &Finding::rule)) return;
  const std::set<std::string> names = tasks_left_suspended(deployment);
  for (Finding& finding : findings) {
    if (finding.rule != "task-never-runs" || finding.severity != Severity::warning || !names.contains(finding.object))
      continue;
    finding.severity = Severity::error;
    finding.harm = Harm::breakage;
    finding.label = "the task was running before this change, which edits it or its graph";
  }
}

}  // namespace

void weigh_findings(const Deployment& deployment, std::vector<Finding> hazards, Diff& diff) {
  const Predecessors predecessors = find_predecessors(deployment, diff);
  separate_new_from_resolved(predecessors, diff);
  diff.findings.append_range(errors_between_migrations(deployment));
  analysis::finish_findings(diff.sides.after, hazards);
  keep_one_for_each_cause(hazards, diff.findings);
  excuse_harmless_warnings(deployment, diff.findings);
  mark_deleted_models(deployment, diff.findings);
  mark_definitions_made_unreadable(deployment, diff.findings);
  mark_tasks_left_suspended(deployment, diff.findings);
  std::vector<Finding> full = mark_tables_that_turn_full(deployment, predecessors, diff);
  analysis::finish_findings(diff.sides.after, full);
  diff.findings.append_range(hazards);
  diff.findings.append_range(full);
  std::ranges::stable_sort(diff.findings, comes_before, &Finding::span);
}

Deploys outcome_of(const Deployment& deployment, const Diff& diff) {
  std::map<Place, const Object*> definitions;
  const auto stops_the_run = [&](const Finding& finding, bool is_new) {
    if (analysis::harm_of(finding) != Harm::refusal) return false;
    if (finding.harm || knowledge::find_rule(finding.rule)->group == "change") return true;
    if (definitions.empty()) {
      for (const Object* object : deployment.after.everything())
        definitions.emplace(place_of(object->statement), object);
    }
    const auto found = definitions.find(place_of(finding.statement));
    if (found == definitions.end()) return is_new;
    // Snowflake compiles a body's statements only when they run.
    const Object& object = *found->second;
    const auto holds_it = [&](const ast::Statement& statement) { return statement.span.contains(finding.span); };
    if (object.program && object.kind != catalog::Kind::pipe &&
        (is_compile_error(finding) || std::ranges::any_of(*object.program, holds_it)))
      return false;
    return is_run(deployment, object) || (is_new && !is_compile_error(finding) && !is_kept(deployment, object));
  };
  if (std::ranges::any_of(diff.findings, [&](const Finding& finding) { return stops_the_run(finding, true); }) ||
      std::ranges::any_of(diff.sides.after.findings,
                          [&](const Finding& finding) { return stops_the_run(finding, false); }))
    return Deploys::fails;
  const auto is_unread = [](const Finding& finding) {
    return (finding.confidence == Confidence::unknown || finding.is_unsettled) && finding.severity != Severity::note;
  };
  const auto has_no_verdict = [&](const TableChange& change) {
    const model::Table* table = diff.after(change);
    return table && table->outcome.verdict == Verdict::unknown &&
           is_run(deployment, deployment.after.object(table->object));
  };
  return std::ranges::any_of(diff.findings, is_unread) || std::ranges::any_of(diff.changes, has_no_verdict)
             ? Deploys::unknown
             : Deploys::succeeds;
}

}  // namespace dtplan::change

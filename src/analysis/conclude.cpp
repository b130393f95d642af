#include <algorithm>
#include <boost/algorithm/apply_permutation.hpp>
#include <map>
#include <numeric>
#include <set>
#include <unordered_set>

#include "analysis/analysis.h"
#include "analysis/compilation.h"
#include "analysis/conversions.h"
#include "analysis/other_dialects.h"
#include "analysis/subjects.h"
#include "analysis/unrendered.h"
#include "analysis/waivers.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/sorting.h"
#include "base/text.h"
#include "knowledge/rule_pages.h"
#include "pipelines/check.h"
#include "refresh/findings.h"

namespace dtplan::analysis {
namespace {

// The tables that are defined in the PATHs, or that depend on something that is.
std::vector<bool> affected_tables(const Analysis& analysis) {
  const auto& focus = analysis.compilation->repository.focus;
  const auto& tables = analysis.pipeline.tables;
  std::vector<bool> affected(tables.size(), focus.empty());
  if (focus.empty()) return affected;

  const catalog::Catalog& catalog = analysis.compilation->catalog;
  std::vector<bool> changed(catalog.id_limit());
  for (const catalog::Object* object : catalog.objects())
    changed[object->id] = is_in_focus(object->span, focus) || is_in_focus(object->statement, focus);
  for (const catalog::Action& action : catalog.actions()) {
    const bool alters = action.target.object && action.statement->as<ast::Alter>() != nullptr;
    if (alters && is_in_focus(action.statement->span, focus)) changed[action.target.object->id] = true;
  }

  std::vector<std::vector<std::size_t>> readers(tables.size());
  std::vector<std::size_t> queue;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (const model::Input& input : tables[i].inputs) {
      if (input.kind == model::Input::Kind::dynamic_table) readers[input.index].push_back(i);
    }
    const bool on_changed_warehouse =
        tables[i].warehouse && is_in_focus(analysis.pipeline.warehouses[*tables[i].warehouse].span, focus);
    if (on_changed_warehouse ||
        std::ranges::any_of(analysis.pipeline.dependencies_of(tables[i]), [&](std::size_t id) { return changed[id]; }))
      queue.push_back(i);
  }
  while (!queue.empty()) {
    const std::size_t table = queue.back();
    queue.pop_back();
    if (!affected[table]) queue.append_range(readers[table]);
    affected[table] = true;
  }
  return affected;
}

void keep_those_in_focus(const Analysis& analysis, std::vector<Finding>& findings) {
  const auto& focus = analysis.compilation->repository.focus;
  if (focus.empty()) return;
  std::unordered_set<std::string> listed;
  for (const std::size_t index : analysis.listed) listed.insert(analysis.pipeline.tables[index].name.text());
  const pipelines::Dataflow& dataflow = analysis.compilation->dataflow;
  for (const auto* objects : {&dataflow.catalog.tasks(), &dataflow.catalog.streams()}) {
    for (const catalog::Object* object : *objects) {
      if (dtplan::analysis::is_listed(analysis, *object)) listed.insert(object->name.text());
    }
  }
  const auto is_listed = [&](const std::string& name) { return listed.contains(name); };
  std::erase_if(findings, [&](const Finding& finding) {
    // A statement that was not understood could define anything, so its finding is always shown.
    return finding.span && !is_in_focus(finding.span, focus) && !is_listed(finding.object) &&
           std::ranges::none_of(finding.affected, is_listed) &&
           (finding.confidence != Confidence::unknown || finding.severity == Severity::note);
  });
}

// Reports every script that was not rendered, even if no table's verdict depends on it.
void report_unrendered(const Analysis& analysis, std::vector<Finding>& findings) {
  const std::vector<Unrendered> scripts = unrendered_scripts(*analysis.compilation, analysis.pipeline);
  std::set<std::pair<const SourceFile*, std::uint32_t>> reported;
  for (const Finding& finding : findings) {
    if (!scripts.empty() && (finding.confidence == Confidence::unknown || finding.severity == Severity::error))
      reported.emplace(finding.span.file, finding.span.begin);
  }
  for (const auto& [script, matters] : scripts) {
    const Label& why = *script->source->unrendered;
    if (reported.contains({why.span.file, why.span.begin})) continue;
    findings.push_back({.rule = "definition-unknown",
                        .severity = matters ? Severity::warning : Severity::note,
                        .confidence = Confidence::unknown,
                        .message = fmt("this definition could not be read{}: {}",
                                       matters ? "" : ", but no dynamic table reads it", why.text),
                        .span = why.span});
  }
}

// Git's conflict markers would be skipped as unknown statements, hiding the definitions between them.
void report_merge_conflicts(const Compilation& compilation, std::vector<Finding>& findings) {
  for (const catalog::ParsedScript& script : compilation.scripts) {
    const MappedText& sql = script.source->sql;
    if (script.parsed->skipped == 0 || !sql.text().contains("\n>>>>>>> ")) continue;
    std::size_t at = sql.text().find("<<<<<<< ");
    while (at != std::string_view::npos && at > 0 && sql.text()[at - 1] != '\n')
      at = sql.text().find("<<<<<<< ", at + 1);
    if (at == std::string_view::npos) continue;
    findings.push_back({.rule = "syntax-error",
                        .severity = Severity::error,
                        .confidence = Confidence::likely,
                        .message = "this merge conflict has not been resolved",
                        .help = "keep one side, and delete git's markers",
                        .span = sql.span(at, at + 7)});
  }
}

std::vector<Finding> findings_before_costs(const Analysis& analysis) {
  const Compilation& compilation = *analysis.compilation;
  std::vector<Finding> of_reading = compilation.repository.findings;
  for (const catalog::ParsedScript& script : compilation.scripts) of_reading.append_range(script.parsed->findings);

  // If a table or one of its views could not be read, report only one finding at that place.
  std::map<std::pair<const SourceFile*, std::uint32_t>, Finding*> failures;
  for (Finding& finding : of_reading) {
    if (finding.rule != "missing-model" || finding.severity != Severity::note)
      failures[{finding.span.file, finding.span.begin}] = &finding;
  }
  std::vector<Finding> findings = refresh::findings(analysis.pipeline, compilation.catalog);
  for (const Finding& finding : findings) {
    if (finding.rule != "syntax-error") continue;
    const auto note_at = [&](Span span) {
      const auto cause = failures.find({span.file, span.begin});
      if (cause == failures.end() || cause->second->statement == finding.statement) return;
      cause->second->affected.push_back(finding.object);
      cause->second->affected.append_range(finding.affected);
    };
    note_at(finding.span);
    for (const Label& other : finding.also) note_at(other.span);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return (finding.rule == "definition-unknown" || finding.rule == "syntax-error") &&
           failures.contains({finding.span.file, finding.span.begin});
  });
  findings.insert_range(findings.begin(), of_reading);
  report_unrendered(analysis, findings);
  report_merge_conflicts(compilation, findings);
  findings.append_range(pipelines::check(compilation.dataflow, analysis.pipeline, analysis.settings));
  excuse_other_dialects(compilation.scripts, findings);
  return findings;
}

void apply_rule_settings(const settings::Settings& settings, std::vector<Finding>& findings) {
  for (const auto& [rule, setting] : settings.rules) {
    if (!knowledge::find_rule(rule)) throw Error(fmt("{}: {}", setting.place, knowledge::no_such_rule(rule)));
    for (Finding& finding : findings) {
      if (finding.rule == rule && setting.value) finding.severity = *setting.value;
    }
    if (!setting.value) std::erase_if(findings, [&](const Finding& finding) { return finding.rule == rule; });
  }
}

void add_help(std::vector<Finding>& findings) {
  std::map<std::string, std::string> help;
  for (Finding& finding : findings) {
    if (!finding.help.empty()) continue;
    const auto [entry, is_new] = help.try_emplace(finding.rule);
    if (const auto* page = is_new ? knowledge::find_rule(finding.rule) : nullptr)
      entry->second = page->prose("Instead");
    finding.help = entry->second;
  }
}

void sort_by_place(std::vector<Finding>& findings) {
  std::vector<std::size_t> order(findings.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  sort_by_key(order, [&](std::size_t index) { return place_key(findings[index].span); });
  boost::algorithm::apply_permutation(findings, order);
  // A template loop can produce the same finding several times.
  const auto repeats = [](const Finding& a, const Finding& b) { return a.span == b.span && a.message == b.message; };
  findings.erase(std::ranges::unique(findings, repeats).begin(), findings.end());
}

}  // namespace

void finish_findings(const Analysis& analysis, std::vector<Finding>& findings) {
  apply_waivers(analysis.compilation->scripts, findings);
  std::erase_if(findings, [](const Finding& finding) { return finding.rule.starts_with("waiver-"); });
  apply_rule_settings(analysis.settings, findings);
  add_help(findings);
  sort_by_place(findings);
}

bool has_anything_to_check(const Analysis& analysis) {
  const catalog::Catalog& catalog = analysis.compilation->catalog;
  return !analysis.pipeline.tables.empty() || !catalog.streams().empty() || !catalog.tasks().empty();
}

void conclude(Analysis& analysis) {
  const unsigned jobs = analysis.compilation->request.input.jobs;
  analysis.evaluation = decide_and_propagate(analysis.pipeline, analysis.settings);
  parallel_for(2, at_most(jobs, analysis.pipeline.tables.size()), [&](std::size_t part) {
    if (part == 0) price(analysis.pipeline, analysis.settings, jobs, analysis.evaluation);
    if (part == 1) analysis.findings = findings_before_costs(analysis);
  });

  const std::vector<bool> affected = affected_tables(analysis);
  analysis.listed.clear();
  for (std::size_t i = 0; i < affected.size(); ++i) {
    if (affected[i] && !analysis.pipeline.tables[i].superseded) analysis.listed.push_back(i);
  }

  analysis.conversions = std::make_shared<const Conversions>(find_conversions(analysis));
  analysis.findings.append_range(conversion_findings(*analysis.conversions));
  analysis.findings.append_range(analysis.evaluation.findings);
  apply_waivers(analysis.compilation->scripts, analysis.findings);
  apply_rule_settings(analysis.settings, analysis.findings);
  keep_those_in_focus(analysis, analysis.findings);
  add_help(analysis.findings);
  sort_by_place(analysis.findings);
}

}  // namespace dtplan::analysis

#include "render/findings_text.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "knowledge/rule_pages.h"
#include "render/snippet.h"

namespace dtplan::render {
namespace {

constexpr std::size_t most_repeats_listed = 10;
constexpr std::size_t repeats_listed_in_all = 15;  // shared among the rules, so that many still fit on two screens

Tone tone_of(Severity severity) {
  return severity == Severity::error ? Tone::bad : severity == Severity::warning ? Tone::warning : Tone::strong;
}

std::string qualifier(const Finding& finding) { return finding.confidence == Confidence::likely ? " (likely)" : ""; }

// Always show that a statement could not be read, because other problems in it go unreported.
bool must_be_shown(const Finding& finding) {
  return finding.rule == "syntax-error" || finding.rule == "limit-exceeded" ||
         (finding.confidence == Confidence::unknown && finding.severity != Severity::note);
}

std::string finding_line(const Finding& finding) {
  const std::string dragged =
      finding.affected.empty() ? "" : fmt("; {} below it too", counted(finding.affected.size(), "table"));
  return printable(fmt("{}{}{}{}{}", finding.span ? describe(finding.span) + ": " : "", finding.message, dragged,
                       qualifier(finding), finding.no_fix.empty() ? "" : "; no fix: " + finding.no_fix));
}

std::string full_text(const Finding& finding, Snippets& snippets, const Style& style) {
  const Tone tone = tone_of(finding.severity);
  std::string text = fmt("{}: {}{}\n", style.paint(tone, fmt("{}[{}]", to_string(finding.severity), finding.rule)),
                         style.paint(Tone::strong, printable(finding.message)), qualifier(finding));
  text += snippets.text(finding.trail, {finding.span, finding.label}, finding.also, tone);
  text += footnote("also affects", brief_list(finding.affected, style), style);
  text += footnote("help", finding.help, style) + footnote("no fix", finding.no_fix, style);
  if (const auto* page = knowledge::find_rule(finding.rule)) {
    text += footnote("catch", page->prose("Catch"), style);
    text += footnote("insight", page->field("insight"), style);
    const std::string_view source = finding.source.empty() ? page->field("source") : finding.source;
    if (source.starts_with("https://")) text += footnote("source", source, style);
  }
  return text;
}

std::string group_text(std::span<const Finding* const> group, std::size_t most, const Style& style) {
  Snippets snippets(style);
  std::string text = full_text(*group.front(), snippets, style);
  const auto repeats = group.subspan(1);
  if (style.verbose) {
    for (const Finding* finding : repeats) text += '\n' + full_text(*finding, snippets, style);
  } else if (!repeats.empty()) {
    const std::size_t listed = must_be_shown(*group.front()) ? repeats.size() : std::min(repeats.size(), most);
    text += footnote("likewise", fmt("{} more", repeats.size()), style);
    for (const Finding* finding : repeats.first(listed)) text += fmt("     {}\n", finding_line(*finding));
    if (listed < repeats.size()) text += fmt("     and {} more; --verbose shows them\n", repeats.size() - listed);
  }
  return text + '\n';
}

std::string tally(std::span<const Finding> findings, const Style& style, bool findings_shown) {
  if (findings.empty()) return "No findings.";
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const auto count = static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
    if (count > 0) counts.push_back(style.paint(tone_of(severity), counted(count, to_string(severity))));
  }
  const bool has_notes = std::ranges::contains(findings, Severity::note, &Finding::severity);
  return join(counts, ", ") + (!findings_shown               ? "; `dtplan check` shows them."
                               : has_notes && !style.verbose ? "; --verbose shows the notes."
                                                             : ".");
}

}  // namespace

std::string findings_text(std::span<const Finding> findings, const Style& style) {
  std::vector<std::vector<const Finding*>> groups;
  std::map<std::pair<Severity, std::string_view>, std::size_t> group_of;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::note && !style.verbose) continue;
    const auto [entry, is_new] = group_of.try_emplace({finding.severity, finding.rule}, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(&finding);
  }
  for (auto& group : groups) std::ranges::stable_sort(group, {}, &Finding::confidence);
  std::ranges::stable_sort(
      groups, {}, [](const auto& group) { return std::pair(group.front()->severity, group.front()->confidence); });
  std::string text;
  for (const auto& group : groups) {
    const bool is_crowded = groups.size() > 3 && group.back()->confidence != Confidence::certain;
    text += group_text(
        group, is_crowded ? std::max<std::size_t>(repeats_listed_in_all / groups.size(), 1) : most_repeats_listed,
        style);
  }
  return text;
}

std::string closing_text(const analysis::Analysis& analysis, const Style& style, bool findings_shown) {
  std::string text;
  for (const Finding& finding : analysis.findings) {
    if (findings_shown || !must_be_shown(finding)) continue;
    text += fmt("{}: {}\n", style.paint(tone_of(finding.severity), to_string(finding.severity)), finding_line(finding));
  }
  text += tally(analysis.findings, style, findings_shown) + '\n';

  std::vector<std::string> projects;
  projects.reserve(analysis.projects.size());
  for (const auto& project : analysis.projects) projects.push_back(fmt("{} in {}", project.style, project.root));
  if (!projects.empty())
    text += style.paint(Tone::faint, wrapped(printable(fmt("Read: {}", brief_list(projects, style))), 0)) + '\n';
  if (!analysis.unbound.empty()) {
    text += wrapped(printable(fmt("Placeholders with no value (--var NAME=VALUE gives one): {}",
                                  brief_list(analysis.unbound, style))),
                    0) +
            '\n';
  }
  const analysis::Coverage& coverage = analysis.coverage;
  const std::string failed = fmt("{} failed", coverage.failed);
  return text + fmt("Coverage: {}, {}: {} analyzed, {} skipped, {}\n", counted(coverage.files, "file"),
                    counted(coverage.statements, "statement"), coverage.analyzed, coverage.skipped,
                    style.paint(coverage.failed > 0 ? Tone::bad : Tone::plain, failed));
}

}  // namespace dtplan::render

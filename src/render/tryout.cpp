#include "render/tryout.h"

#include <algorithm>

#include "analysis/removed_inputs.h"
#include "analysis/what_if.h"
#include "base/text.h"
#include "change/baseline/fingerprint.h"
#include "render/findings_text.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

void add_short_list(Page& page, std::string_view heading, std::span<const std::string> items) {
  constexpr std::size_t most_items = 5;
  if (items.empty()) return;
  page.heading(heading);
  const std::size_t shown = page.verbose() ? items.size() : std::min(items.size(), most_items);
  for (const std::string& item : items.first(shown)) page.bullet(item);
  if (shown < items.size()) page.bullet(fmt("and {} more, which --verbose lists", items.size() - shown));
}

std::string tried_table_text(const TableView& view, const std::string& earlier_mode) {
  const std::string why = view.why();
  const bool runs = view.table.outcome.verdict != model::Verdict::rejected;
  return fmt("{}{}{}{}{}", view.mode().text, earlier_mode.empty() ? "" : fmt(" (was {})", earlier_mode),
             runs ? ", lag " + view.lag() : "",
             runs && view.plan.credits ? fmt(", {} a month", figure_text(*view.plan.credits, "credits")) : "",
             why.empty() ? "" : ": " + why);
}

void add_tried_tables(Page& page, const analysis::Analysis& before, const analysis::Analysis& after,
                      const TriedText& tried) {
  const analysis::Comparison comparison = analysis::compare(before, after, {});
  std::vector<std::string> own;
  std::vector<std::string> others;
  std::ptrdiff_t own_changed = 0;
  std::vector<bool> is_kept(before.pipeline.tables.size());
  for (std::size_t i = 0; i < after.pipeline.tables.size(); ++i) {
    const TableView view(after, i);
    const auto earlier = comparison.counterparts[i];
    if (earlier) is_kept[*earlier] = true;
    std::string earlier_mode = earlier ? TableView(before, *earlier).mode().text : "";
    const bool is_changed = earlier_mode != view.mode().text;
    const bool is_own = tried.holds(view.table.span) || tried.holds(view.table.statement);
    if (!is_own && (!is_changed || view.table.superseded)) continue;
    const std::string text =
        fmt("`{}` is {}", view.table.name.text(), tried_table_text(view, is_changed ? earlier_mode : ""));
    if (!is_own) others.push_back(text);
    if (is_own) own.insert(is_changed ? own.begin() + own_changed++ : own.end(), text);
  }
  for (const std::size_t i : before.listed) {
    if (!is_kept[i])
      others.push_back(fmt("`{}` is no longer a dynamic table of the project", before.pipeline.tables[i].name.text()));
  }
  add_short_list(page, "In this text", own);
  add_short_list(page, "Changed elsewhere", others);
  if (others.empty()) page.paragraph("No other table changes its mode.");
  page.paragraph(fmt("The bill a month: {} before, {} after.",
                     figure_text(before.evaluation.plan.totals.credits, "credits"),
                     figure_text(after.evaluation.plan.totals.credits, "credits")));
}

std::vector<std::string> gone_but_read(const analysis::Analysis& before, const analysis::Analysis& after,
                                       const TriedText& tried) {
  const auto readers = analysis::readers_of_removed(before, after, tried.holds);
  std::vector<std::string> lines;
  lines.reserve(readers.size());
  for (const auto& [name, tables] : readers) {
    lines.push_back(fmt("`{}` is dropped or no longer defined, but `{}` reads it{}", name.text(),
                        tables.begin()->text(),
                        tables.size() > 1 ? fmt(", like {}", counted(tables.size() - 1, "other dynamic table")) : ""));
  }
  return lines;
}

std::string finding_in_brief(const Finding& finding) {
  return fmt("{}[{}]{}: {}", to_string(finding.severity), finding.rule,
             finding.span ? " at " + describe(finding.span) : "", finding.message);
}

}  // namespace

std::string tryout_text(const analysis::Analysis& before, const analysis::Analysis& after, const TriedText& tried,
                        const Style& style) {
  const change::Matching matching =
      change::match(change::imprints_of(before.findings), change::imprints_of(after.findings));
  const auto counts = [&](const Finding& finding) { return style.verbose || finding.severity != Severity::note; };
  std::vector<Finding> fresh;
  std::vector<std::string> fresh_notes;
  std::vector<std::string> kept;
  std::vector<std::string> mended;
  for (std::size_t i = 0; i < after.findings.size(); ++i) {
    const Finding& finding = after.findings[i];
    if (!matching.known[i]) {
      counts(finding) ? fresh.push_back(finding) : fresh_notes.push_back(finding_in_brief(finding));
    } else if (counts(finding) && (tried.holds(finding.span) || tried.holds(finding.statement))) {
      kept.push_back(finding_in_brief(finding));
    }
  }
  for (std::size_t i = 0; i < before.findings.size(); ++i) {
    if (matching.gone[i] && counts(before.findings[i])) mended.push_back(finding_in_brief(before.findings[i]));
  }

  Page page(Page::Markup::terminal, style, ShortNames(after, style));
  const auto fresh_of = [&](Severity severity) {
    return counted(static_cast<std::size_t>(std::ranges::count(fresh, severity, &Finding::severity)),
                   to_string(severity));
  };
  const std::vector<std::string> missed = gone_but_read(before, after, tried);
  page.paragraph(fmt("New: {}, {}{}. Mended: {}. Still in this text: {}. Nothing was saved.", fresh_of(Severity::error),
                     fresh_of(Severity::warning),
                     missed.empty() ? "" : fmt(", {} gone but still read", counted(missed.size(), "object")),
                     mended.size(), kept.size()));
  add_short_list(page, "Where it stands", tried.notes);
  add_short_list(page, "Gone, but still read", missed);
  add_tried_tables(page, before, after, tried);
  if (!fresh.empty()) {
    page.heading("New");
    page.verbatim(findings_text(fresh, style));
  }
  add_short_list(page, "Still in this text", kept);
  add_short_list(page, "Mended", mended);
  add_short_list(page, "New notes", fresh_notes);
  return page.text();
}

}  // namespace dtplan::render

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "render/change/summary.h"
#include "render/findings_text.h"

namespace dtplan::render {

std::string diff_text(const change::Diff& diff, const Style& style) {
  constexpr std::size_t most_listed = 40;
  const std::size_t most = style.verbose ? std::numeric_limits<std::size_t>::max() : most_listed;
  const analysis::Analysis& after = diff.sides.after;
  Page page(Page::Markup::terminal, style);
  page.paragraph(headline({after, diff.findings, &diff}), Tone::strong);
  add_changes(page, diff, most);
  add_findings(page, "Resolved findings", diff.resolved, most, false);
  const std::string findings = findings_text(diff.findings, style);
  if (!findings.empty()) page.heading("New findings");

  const std::size_t old_failures = std::min(diff.sides.before.coverage.failed, after.coverage.failed);
  const analysis::Analysis closing{.compilation = after.compilation,
                                   .projects = after.projects,
                                   .findings = diff.findings,
                                   .coverage = after.coverage,
                                   .unbound = after.unbound};
  return fmt("{}\n{}{}{}\n{}", page.text(), findings,
             printable(fmt("Compared with {}; only new findings count.", diff.sides.base)),
             old_failures > 0
                 ? " Some statements could not be read before this change either; `dtplan check` shows them."
                 : "",
             closing_text(closing, style, true));
}

}  // namespace dtplan::render

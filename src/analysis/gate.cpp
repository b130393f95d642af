#include "analysis/gate.h"
#include "knowledge/rule_pages.h"

#include <algorithm>

namespace dtplan::analysis {

bool Gate::fails(const Finding& finding) const {
  if (!least) return false;
  // A budget applies to the expected figure, so exceeding it fails even though the figure is an estimate.
  if (finding.rule.starts_with("budget-") && finding.severity != Severity::note) return true;
  const Confidence needed = finding.severity == Severity::error ? Confidence::likely : Confidence::certain;
  return finding.severity <= *least && (strict || finding.is_regression || finding.confidence <= needed);
}

bool Gate::fails(std::span<const Finding> findings) const {
  return std::ranges::any_of(findings, [&](const Finding& finding) { return fails(finding); });
}

std::optional<Harm> harm_of(const Finding& finding) {
  if (finding.severity != Severity::error || finding.confidence == Confidence::unknown) return std::nullopt;
  if (finding.harm) return finding.harm;
  const std::string_view stated = knowledge::find_rule(finding.rule)->field("harm");
  if (stated.empty()) return std::nullopt;
  return stated == "refusal" ? Harm::refusal : stated == "loss" ? Harm::loss : Harm::breakage;
}

}  // namespace dtplan::analysis

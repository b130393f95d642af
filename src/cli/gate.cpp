#include "cli/gate.h"

#include <algorithm>

namespace dtplan::cli {

std::vector<Option> gate_options() {
  return {{.names = "--fail-on",
           .kind = Option::Kind::value,
           .help = "The least severity that fails; warning unless given",
           .value_name = "SEVERITY",
           .choices = {"error", "warning", "note", "never"}},
          {.names = "--strict", .help = "Fail on likely and unknown findings too, not only on certain ones"}};
}

bool any_fails(std::span<const Finding> findings, const Invocation& invocation) {
  const std::string given = invocation.value("--fail-on");
  if (given == "never") return false;
  const Severity least = given == "error" ? Severity::error : given == "note" ? Severity::note : Severity::warning;
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    // A budget is set against the expected figure, so it fails although the figure is an estimate.
    if (finding.rule == "budget-exceeded" && finding.severity != Severity::note) return true;
    return finding.severity <= least && (finding.confidence == Confidence::certain || invocation.has("--strict"));
  });
}

}  // namespace dtplan::cli

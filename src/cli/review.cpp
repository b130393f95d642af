#include "cli/review.h"

namespace dtplan::cli {

std::vector<Option> gate_options() {
  return {{.names = "--fail-on",
           .kind = Option::Kind::value,
           .help = "The lowest severity that fails the run; warning unless given",
           .value_name = "SEVERITY",
           .choices = {"error", "warning", "note", "never"}},
          {.names = "--strict", .help = "Fail on likely warnings and on unknown findings too"}};
}

std::vector<std::string> review_formats() { return {"text", "json", "sarif", "github", "markdown"}; }

analysis::Gate gate_of(const Invocation& invocation) {
  analysis::Gate gate{.strict = invocation.has("--strict")};
  const std::string given = invocation.value("--fail-on");
  if (given == "error") gate.least = Severity::error;
  if (given == "note") gate.least = Severity::note;
  if (given == "never") gate.least.reset();
  return gate;
}

void print_for_ci(render::Review review, const Invocation& invocation) {
  if (invocation.format != "sarif") {
    print(invocation.format == "github" ? render::review_annotations(review)
                                        : render::review_markdown(review, invocation.style));
    return;
  }
  const change::Fixes fixes = change::find_fixes(review.analysis, review.findings);
  review.fixes = fixes.offered;
  print(render::review_sarif(review, DTPLAN_VERSION));
}

}  // namespace dtplan::cli

#include "cli/review.h"

namespace dtplan::cli {
namespace {

Exit run_diff(const Invocation& invocation) {
  // Never freed: the process is about to end, and the destructors are slow.
  static const auto* const sides =
      new change::Sides(change::analyze_sides(invocation.value("BASE"), invocation.request));
  const change::Diff diff = change::compare(*sides);
  if (invocation.format == "text") {
    print(render::diff_text(diff, invocation.style));
  } else if (invocation.format == "json") {
    print(render::diff_json(diff));
  } else {
    print_for_ci({sides->after, diff.findings, &diff}, invocation);
  }
  return gate_of(invocation).fails(diff.findings) ? Exit::failing : Exit::done;
}

}  // namespace

Command diff_command() {
  Command command{
      .name = "diff",
      .summary = "Show what a change does to modes, lags and cost, and what deploying it rebuilds",
      .examples =
          "dtplan diff origin/main\n"
          "dtplan diff HEAD models/ --format markdown\n"
          "dtplan diff ../last_release . --format json",
      .formats = review_formats(),
      .options = {{.names = "BASE",
                   .kind = Option::Kind::required,
                   .help =
                       "What to compare with: a git revision (for a branch, its merge base) or a folder of old files"}},
      .run = run_diff};
  command.options.append_range(gate_options());
  return command;
}

}  // namespace dtplan::cli

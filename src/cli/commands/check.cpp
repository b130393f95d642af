#include "base/error.h"
#include "cli/gate.h"
#include "render/check_json.h"
#include "render/findings_text.h"

namespace dtplan::cli {
namespace {

Exit run(const Invocation& invocation) {
  const analysis::Analysis& analysis = analyze(invocation);
  if (invocation.format == "json") {
    print(render::check_json(analysis));
  } else {
    print(render::findings_text(analysis.findings, invocation.style) +
          render::closing_text(analysis, invocation.style, true));
  }
  if (any_fails(analysis.findings, invocation)) return Exit::failing;
  if (!analysis::has_anything_to_check(analysis) && !invocation.has("--allow-empty")) {
    throw Error("found no dynamic table, stream or task to check; --allow-empty accepts that");
  }
  return Exit::done;
}

}  // namespace

Command check_command() {
  Command command{.name = "check",
                  .summary = "Report what is wrong, and fail if it is certain",
                  .examples =
                      "dtplan check\n"
                      "dtplan check models/ --var env=prod --strict\n"
                      "cat daily_sales.sql | dtplan check - --format json",
                  .formats = {"text", "json"},
                  .options = gate_options(),
                  .run = run};
  command.options.push_back({.names = "--allow-empty", .help = "Succeed even if there is nothing to check"});
  return command;
}

}  // namespace dtplan::cli

#include "render/explain.h"

#include "cli/command.h"

namespace dtplan::cli {
namespace {

Exit run(const Invocation& invocation) {
  const analysis::Analysis& analysis = analyze(invocation);
  const auto explanation =
      analysis::explain(analysis, analysis::find_table(analysis.pipeline, invocation.value("TABLE")));
  print(invocation.format == "json" ? render::explanation_json(analysis, explanation)
                                    : render::explanation_text(analysis, explanation, invocation.style));
  return Exit::done;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "Say why a table has its mode, its lag and its cost",
          .examples =
              "dtplan explain daily_sales\n"
              "dtplan explain marts.daily_sales sql/ --format json\n"
              "dtplan explain finance:marts.daily_sales",
          .formats = {"text", "json"},
          .options = {{.names = "TABLE",
                       .kind = Option::Kind::required,
                       .help = "Any unambiguous tail of its name, perhaps after PROJECT:"}},
          .run = run};
}

}  // namespace dtplan::cli

#include "cli/command.h"
#include "render/explain_subject.h"

namespace dtplan::cli {
namespace {

Exit run_explain(const Invocation& invocation) {
  const analysis::Analysis& analysis = analyze(invocation);
  const analysis::Subject subject = analysis::find_subject(analysis, invocation.value("TABLE"));
  print(invocation.format == "json" ? render::explained_json(analysis, subject)
                                    : render::explained_text(analysis, subject, invocation.style));
  return Exit::done;
}

}  // namespace

Command explain_command() {
  return {
      .name = "explain",
      .summary = "Say why a table has its mode, its lag and its cost, or what a view, a stream or a task does",
      .examples =
          "dtplan explain daily_sales\n"
          "dtplan explain marts.daily_sales sql/ --format json\n"
          "dtplan explain task:load_orders\n"
          "dtplan explain finance:marts.daily_sales",
      .formats = {"text", "json"},
      .options = {{.names = "TABLE",
                   .kind = Option::Kind::required,
                   .help = "A table, view, stream or task, such as orders, marts.orders, task:load or PROJECT:orders"}},
      .run = run_explain};
}

}  // namespace dtplan::cli

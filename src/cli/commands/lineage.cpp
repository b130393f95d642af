#include "render/lineage/lineage.h"

#include "base/error.h"
#include "base/text.h"
#include "calendar/timestamp.h"
#include "cli/command.h"

namespace dtplan::cli {
namespace {

// Without --now the time is a constant, so that the same input gives the same bytes.
calendar::Time event_time(const Invocation& invocation) {
  if (!invocation.has("--now")) return {};
  const auto now = calendar::parse_timestamp(invocation.value("--now"));
  if (!now) throw Error(fmt("--now: `{}` {}", invocation.value("--now"), now.error()));
  return now->time;
}

Exit run_lineage(const Invocation& invocation) {
  const std::string& format = invocation.format;
  for (const char* option : {"--namespace", "--now"}) {
    if (invocation.has(option) && format != "openlineage") throw Error(fmt("{} needs --format openlineage", option));
  }
  const calendar::Time time = event_time(invocation);
  const std::string datasets = invocation.has("--namespace") ? invocation.value("--namespace") : "snowflake://account";
  const analysis::Analysis& analysis = analyze(invocation);
  const analysis::lineage::Answer answer = invocation.has("--focus")
                                               ? analysis::lineage::trace(analysis, invocation.value("--focus"))
                                               : analysis::lineage::trace(analysis);
  const render::JsonOutput output{print, invocation.request.input.jobs};
  if (format == "json") {
    render::write_lineage_json(answer, output);
  } else if (format == "openlineage") {
    render::write_openlineage(answer, datasets, time, output);
  } else {
    print(format == "dot"       ? render::lineage_dot(answer)
          : format == "mermaid" ? render::lineage_mermaid(answer)
                                : render::lineage_text(answer, invocation.style));
  }
  return Exit::done;
}

}  // namespace

Command lineage_command() {
  return {.name = "lineage",
          .summary = "Show what feeds a column, and what reads it",
          .examples =
              "dtplan lineage --focus daily_sales.id\n"
              "dtplan lineage --focus daily_sales --format dot | dot -Tsvg > columns.svg\n"
              "dtplan lineage --format openlineage --namespace snowflake://myorg-myaccount",
          .formats = {"text", "json", "dot", "mermaid", "openlineage"},
          .options = {{.names = "--focus",
                       .kind = Option::Kind::value,
                       .help = "Show only this table, view, stream or column, with what feeds it and what it feeds",
                       .value_name = "NAME[.COLUMN]"},
                      {.names = "--namespace",
                       .kind = Option::Kind::value,
                       .help = "The namespace of OpenLineage's datasets; snowflake://account by default",
                       .value_name = "URI"},
                      {.names = "--now",
                       .kind = Option::Kind::value,
                       .help = "The time of OpenLineage's events; 1970-01-01 by default",
                       .value_name = "TIMESTAMP"}},
          .run = run_lineage};
}

}  // namespace dtplan::cli

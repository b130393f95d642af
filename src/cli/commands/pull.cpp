#include "account/live/fetch.h"
#include "account/live/queries.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/account_options.h"

namespace dtplan::cli {
namespace {

Exit run_pull(const Invocation& invocation) {
  const int hours = 24 * whole_option(invocation, "--days", 1, 365, 7);
  if (invocation.has("--print-sql")) {
    print(account::printed_sql(hours));
    return Exit::done;
  }
  if (invocation.value("--output").empty()) throw Error("pull needs -o DIR, or --print-sql");
  account::SqlApi api = connect(invocation, log_line);
  const auto file = account::pull_snapshot(api, hours, invocation.value("--output"), log_line);
  print(fmt("Wrote {}\n", render::printable(file.string())));
  return Exit::done;
}

}  // namespace

Command pull_command() {
  constexpr auto value = Option::Kind::value;
  return {
      .name = "pull",
      .summary = "Save an account's metadata for health, verify and calibrate to read",
      .examples =
          "dtplan pull --connection prod -o exports\n"
          "dtplan pull --print-sql > export.sql",
      .takes_paths = false,
      .options = with_connection_options(
          {{"--connection", value, "The Snowflake CLI connection to use; the default connection unless given", "NAME"},
           {"-o,--output", value, "The folder for the snapshot", "DIR"},
           {"--days", value, "How many days of history to save; 7 by default", "N"},
           {"--print-sql", Option::Kind::flag,
            "Only print the queries and the grants they need, so you can export by hand"}}),
      .run = run_pull};
}

}  // namespace dtplan::cli

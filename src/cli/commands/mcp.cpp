#include <iostream>

#include "base/error.h"
#include "cli/command.h"
#include "cli/usage.h"
#include "server/mcp/session.h"

namespace dtplan::cli {
namespace {

Exit run_mcp(const Invocation& invocation) {
  if (invocation.value("PATH") == "-") throw Error("standard input carries the protocol, so PATH must be a folder");
  server::mcp::serve(invocation.request, std::cin, print);
  return Exit::done;
}

}  // namespace

Command mcp_command() {
  Command command{
      .name = "mcp",
      .summary = "Run a Model Context Protocol (MCP) server for a coding agent, on standard input and output",
      .examples =
          "dtplan mcp\n"
          "dtplan mcp sql/ --var env=dev",
      .takes_paths = false,
      .options = reading_options(),
      .run = run_mcp};
  command.options.push_back(
      {.names = "PATH", .kind = Option::Kind::value, .help = "A folder of the project; this folder unless given"});
  return command;
}

}  // namespace dtplan::cli

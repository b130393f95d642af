#include <iostream>

#include "cli/command.h"
#include "cli/usage.h"
#include "server/lsp/session.h"

namespace dtplan::cli {
namespace {

Exit run_lsp(const Invocation& invocation) {
  return server::lsp::serve(invocation.request, std::cin, print) ? Exit::done : Exit::failing;
}

}  // namespace

Command lsp_command() {
  Command command{.name = "lsp",
                  .summary = "Run a language server (LSP) for an editor, on standard input and output",
                  .examples =
                      "dtplan lsp\n"
                      "dtplan lsp --var env=dev --target prod",
                  .takes_paths = false,
                  .options = reading_options(),
                  .run = run_lsp};
  command.options.push_back({.names = "--stdio", .help = "Changes nothing; some editors always pass it"});
  return command;
}

}  // namespace dtplan::cli

#include "cli/command.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace dtplan::cli {

#define DTPLAN_COMMAND(name, id) Command name##_command();
#include "commands.inc"
#undef DTPLAN_COMMAND

std::vector<Command> all_commands() {
  return {
#define DTPLAN_COMMAND(name, id) name##_command(),
#include "commands.inc"
#undef DTPLAN_COMMAND
  };
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt("cannot write the output: {}", std::generic_category().message(errno)));
  }
}

const analysis::Analysis& analyze(const Invocation& invocation) {
  static auto* const kept = new std::vector<std::unique_ptr<analysis::Analysis>>();
  return *kept->emplace_back(std::make_unique<analysis::Analysis>(analysis::analyze(invocation.request)));
}

}  // namespace dtplan::cli

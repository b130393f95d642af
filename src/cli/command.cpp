#include "cli/command.h"

#include <cerrno>
#include <cstdio>
#include <deque>
#include <system_error>

#include "analysis/analyzer.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/progress_line.h"
#include "cli/signals.h"
#include "os/signals.h"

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
  const ProgressLine::Pause pause;
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  // The pipe's reader (such as `head`) has exited. End by SIGPIPE as usual, even though the parent had it ignored.
  if (errno == EPIPE) end_by_signal(os::broken_pipe_signal);
  throw Error(fmt("cannot write the output: {}", std::generic_category().message(errno)));
}

void print_error(std::string_view text) {
  const ProgressLine::Pause pause;
  std::fwrite(text.data(), 1, text.size(), stderr);
}

const analysis::Analysis& analyze(const Invocation& invocation) {
  static auto* const kept = new std::deque<analysis::Analysis>();
  return kept->emplace_back(analysis::analyze(invocation.request, kept->empty() ? nullptr : &kept->back()));
}

}  // namespace dtplan::cli

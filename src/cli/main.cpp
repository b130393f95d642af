#include <exception>
#include <new>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/progress_line.h"
#include "cli/signals.h"
#include "os/program.h"

namespace {

int give_up(std::string_view message) {
  std::string text = "dtplan: ";
  for (const std::string_view line : dtplan::split(message, '\n')) text += dtplan::render::printable(line) + '\n';
  dtplan::cli::print_error(text);
  return static_cast<int>(dtplan::cli::Exit::unable);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace dtplan;
  os::reset_inherited_state();
  os::grow_heap_in_large_steps();
  try {
    const std::vector<cli::Command> commands = cli::all_commands();
    const auto [command, invocation] = cli::parse_arguments(commands, {argv + 1, argv + argc});
    if (!command) return 0;
    cli::end_cleanly_on_signals();
    const cli::ProgressLine progress;
    cli::Exit exit = cli::Exit::unable;
    with_deep_stack([&] { exit = command->run(invocation); });
    return static_cast<int>(exit);
  } catch (const Error& error) {
    return give_up(error.what());
  } catch (const std::bad_alloc&) {
    return give_up("out of memory");
  } catch (const std::exception& error) {
    return give_up(fmt("internal error, please report it: {}", error.what()));
  }
}

#include <malloc.h>

#include <cstdio>
#include <exception>
#include <new>

#include "base/error.h"
#include "base/text.h"
#include "cli/arguments.h"

namespace {

int give_up(std::string_view message) {
  std::string text = "dtplan: ";
  for (const std::string_view line : dtplan::split(message, '\n')) text += dtplan::render::printable(line) + '\n';
  std::fputs(text.c_str(), stderr);
  return static_cast<int>(dtplan::cli::Exit::unable);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace dtplan;
  // A thread's heap otherwise grows a page at a time, with a system call for each.
  mallopt(M_TOP_PAD, 16 << 20);
  try {
    const std::vector<cli::Command> commands = cli::all_commands();
    const auto [command, invocation] = cli::parse_arguments(commands, {argv + 1, argv + argc});
    return command ? static_cast<int>(command->run(invocation)) : 0;
  } catch (const Error& error) {
    return give_up(error.what());
  } catch (const std::bad_alloc&) {
    return give_up("out of memory");
  } catch (const std::exception& error) {
    return give_up(fmt("internal error, please report it: {}", error.what()));
  }
}

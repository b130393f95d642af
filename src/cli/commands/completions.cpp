#include "cli/completions/completions.h"

#include "cli/command.h"

namespace dtplan::cli {
namespace {

Exit run_completions(const Invocation& invocation) {
  const std::string shell = invocation.value("SHELL");
  const auto write = shell == "bash" ? bash_completions : shell == "zsh" ? zsh_completions : fish_completions;
  print(write(all_commands()));
  return Exit::done;
}

}  // namespace

Command completions_command() {
  return {.name = "completions",
          .summary = "Print a tab-completion script for a shell",
          .examples =
              "dtplan completions bash > ~/.local/share/bash-completion/completions/dtplan\n"
              "dtplan completions fish > ~/.config/fish/completions/dtplan.fish",
          .takes_paths = false,
          .options = {{.names = "SHELL",
                       .kind = Option::Kind::required,
                       .help = "The shell to write for",
                       .choices = {"bash", "zsh", "fish"}}},
          .run = run_completions};
}

}  // namespace dtplan::cli

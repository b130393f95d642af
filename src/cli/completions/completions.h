#pragma once

#include <span>

#include "cli/command.h"

// The shells' completion scripts, written from the command table.
namespace dtplan::cli {

std::string bash_completions(std::span<const Command> commands);
std::string fish_completions(std::span<const Command> commands);
std::string zsh_completions(std::span<const Command> commands);

}  // namespace dtplan::cli

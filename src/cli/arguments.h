#pragma once

#include <span>

#include "cli/command.h"

namespace dtplan::cli {

struct ParsedArguments {
  const Command* command = nullptr;  // null when only help or the version was asked for, which has been printed
  Invocation invocation;
};

// Throws Error for wrong usage.
ParsedArguments parse_arguments(std::span<const Command> commands, std::vector<std::string> arguments);

}  // namespace dtplan::cli

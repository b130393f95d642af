#pragma once

#include <span>

#include "cli/command.h"

// What there is to complete, whatever the shell.
namespace dtplan::cli {

// The completions for an option's value or a positional argument. Free text has neither paths nor words.
struct Offer {
  bool paths = false;
  std::string words;  // separated by spaces
};

Offer offer_for(const Option& option);

// These include --help and --version, which the parser adds by itself.
std::vector<Option> offered_options(const Command& command);
std::vector<Option> options_without_command();

std::string command_names(std::span<const Command> commands, std::string_view separator);

// `text` with a backslash before each of the `special` characters.
std::string backslashed(std::string_view text, std::string_view special);

}  // namespace dtplan::cli

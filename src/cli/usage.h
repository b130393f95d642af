#pragma once

#include <string_view>

#include "cli/command.h"

// What the parser, the help, the manual and the completions all say about the command line.
namespace dtplan::cli {

constexpr std::string_view program_summary =
    "Predicts the refresh mode, lag and cost of Snowflake dynamic tables from their SQL, with no account.";

constexpr std::string_view general_examples =
    "dtplan plan                 each table's mode, lag and cost, for the SQL in this folder\n"
    "dtplan check models/        the problems; exits 1 if any is serious\n"
    "dtplan explain DAILY_SALES  why this mode, this lag, this cost\n"
    "dtplan COMMAND --help       a command's options and examples";

// Options that several commands share.
std::vector<Option> reading_options();  // for how a project is read
std::vector<Option> common_options();

// A command's options and positional arguments, without the common ones and with them.
std::vector<Option> particular_options(const Command& command);
std::vector<Option> options_of(const Command& command);

inline bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

}  // namespace dtplan::cli

#pragma once

#include <span>

#include "cli/command.h"

namespace dtplan::cli {

// dtplan(1) in roff, written from the command table. It has no date, so that a version always gives the same bytes.
std::string man_page(std::span<const Command> commands);

}  // namespace dtplan::cli

#pragma once

#include "cli/command.h"

// Which findings fail a run.
namespace dtplan::cli {

std::vector<Option> gate_options();  // --fail-on and --strict

bool any_fails(std::span<const Finding> findings, const Invocation& invocation);

}  // namespace dtplan::cli

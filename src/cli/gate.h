#pragma once

#include "cli/command.h"
#include "render/change/review.h"

// What `check` and `diff` share: which findings fail a run, and the formats for CI.
namespace dtplan::cli {

std::vector<Option> gate_options();  // --fail-on and --strict

std::vector<std::string> gate_formats();

bool any_fails(std::span<const Finding> findings, const Invocation& invocation);

// As SARIF, GitHub annotations or Markdown. `request` gave the review's analysis.
void print_for_ci(render::Review review, const analysis::Request& request, const Invocation& invocation);

}  // namespace dtplan::cli

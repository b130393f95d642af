#include "render/change/unblock.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "change/fix/way_out.h"
#include "cli/command.h"
#include "cli/signals.h"

namespace dtplan::cli {
namespace {

std::set<std::size_t> step_numbers(const std::string& list) {
  std::set<std::size_t> numbers;
  for (const std::string_view written : split(list, ',')) {
    const std::string_view digits = trim(written);
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), number);
    if (error != std::errc{} || end != std::to_address(digits.end()))
      throw Error(fmt("--steps cannot be `{}`; it takes the numbers of steps, such as 1,3", list));
    numbers.insert(number);
  }
  return numbers;
}

Exit run_unblock(const Invocation& invocation) {
  const auto numbers =
      invocation.has("--steps") ? std::optional(step_numbers(invocation.value("--steps"))) : std::nullopt;
  if (invocation.has("--apply") && std::ranges::contains(invocation.request.input.paths, "-"))
    throw Error("--apply cannot rewrite standard input; leave it out to print the new SQL");
  const analysis::Analysis& analysis = analyze(invocation);
  const auto table = invocation.has("--table") ? std::optional(invocation.value("--table")) : std::nullopt;
  // Never freed: the process is about to end, and the destructors are slow.
  static auto* const way_out = new change::WayOut(analysis, table, invocation.has("--drop-stamps"));
  change::Unblocking& plan = way_out->plan;
  if (numbers) change::keep_steps(plan, *numbers);
  std::optional<change::Written> written;
  if (invocation.has("--apply")) {
    const SignalsHeld held;
    written = change::write_steps(plan.steps);
  }
  const change::Written* done = written ? &*written : nullptr;
  print(invocation.format == "json"
            ? render::unblock_json(plan, done)
            : render::unblock_page(plan, done, render::markup_for(invocation.format), invocation.style));
  if (written && !written->failures.empty()) throw Error(join(written->failures, "\n"));
  return Exit::done;
}

}  // namespace

Command unblock_command() {
  return {.name = "unblock",
          .summary = "List the edits that get tables out of FULL, in the order to make them",
          .examples =
              "dtplan unblock\n"
              "dtplan unblock --table daily_sales --verbose\n"
              "dtplan unblock --drop-stamps --format markdown",
          .formats = {"text", "json", "markdown"},
          .options = {{.names = "--table",
                       .kind = Option::Kind::value,
                       .help = "Only the steps that this table needs",
                       .value_name = "TABLE"},
                      {.names = "--drop-stamps",
                       .help = "Delete columns such as CURRENT_TIMESTAMP() AS loaded_at if nothing reads them"},
                      {.names = "--apply", .help = "Write the steps to the files"},
                      {.names = "--steps",
                       .kind = Option::Kind::value,
                       .help = "Only these steps, such as 1,3",
                       .value_name = "NUMBERS"}},
          .run = run_unblock};
}

}  // namespace dtplan::cli

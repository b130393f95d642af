#include "jinja/budget.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"

namespace dtplan::jinja {
namespace {

// Blocks and expressions may each nest to the limit, and macro calls add more levels, so the total may be higher.
constexpr int deepest = 4 * limits::nesting;

struct Meter {
  int depth = 0;
  std::uint64_t allowed = 0;
  std::uint64_t spent = 0;
  std::int64_t held = 0;
};

thread_local constinit Meter meter;

}  // namespace

Evaluation::Evaluation(Budget& budget) : budget_(budget) {
  if (meter.depth == 0) meter = {.allowed = std::min(budget.steps, step_limit) * bytes_in_step};
  if (meter.depth == deepest) {
    throw Error(fmt("its macros or references form a loop, or nest past the limit of {} levels", limits::nesting),
                Error::Kind::limit);
  }
  ++meter.depth;
}

Evaluation::~Evaluation() {
  if (--meter.depth == 0) budget_.steps -= std::min(meter.spent, meter.allowed) / bytes_in_step;
}

void spend_bytes(std::size_t bytes) {
  if (meter.depth == 0) return;
  meter.spent += bytes;
  if (meter.spent > meter.allowed)
    throw Error(fmt("it takes more than the limit of {} steps", step_limit), Error::Kind::limit);
  if (meter.held > static_cast<std::int64_t>(held_limit))
    throw Error(fmt("its values take more than the limit of {} MB", held_limit >> 20U), Error::Kind::limit);
}

void hold_bytes(std::ptrdiff_t change) noexcept {
  if (meter.depth == 0) return;
  meter.held += change;
  meter.spent += 12;  // a small charge, so that even moves use up the budget
}

}  // namespace dtplan::jinja

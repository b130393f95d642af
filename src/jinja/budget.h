#pragma once

#include <cstddef>
#include <cstdint>

#include "jinja/error.h"

// Limits on a template's time, memory and depth, since a template can loop for ever. Each Value charges the budget when
// it is made or copied, so filters and functions seldom have to. Passing a limit throws Error.
namespace dtplan::jinja {

inline constexpr std::size_t bytes_in_step = 256;

// The steps that several evaluations may take together.
struct Budget {
  std::uint64_t steps = step_limit;
};

// A scope guard that counts one level of depth. While the outermost one on a thread lives, that thread's work is
// charged to its budget, up to `step_limit`.
class Evaluation {
 public:
  explicit Evaluation(Budget& budget);
  ~Evaluation();
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;

 private:
  Budget& budget_;
};

// Outside an Evaluation, these never throw.
void spend_bytes(std::size_t bytes);
inline void spend_steps(std::size_t steps = 1) { spend_bytes(steps * bytes_in_step); }
void hold_bytes(std::ptrdiff_t change) noexcept;

}  // namespace dtplan::jinja

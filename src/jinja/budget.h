#pragma once

#include <cstddef>
#include <cstdint>

#include "jinja/error.h"

// Templates are programs, so their time, memory and depth are counted. Values count their own making and copying, which
// covers every filter and function. Past a limit, these throw Error.
namespace dtplan::jinja {

inline constexpr std::size_t bytes_in_step = 256;

// The steps that several evaluations may take together.
struct Budget {
  std::uint64_t steps = step_limit;
};

// While the outermost of these lives, this thread's work is taken from its budget, up to `step_limit`. Each is also
// one level of depth.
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

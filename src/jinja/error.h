#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "base/source.h"

namespace dtplan::jinja {

// Fuzzing builds use smaller limits, or most of their time would go on reaching them.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr unsigned limit_shrink = 256;
#else
inline constexpr unsigned limit_shrink = 1;
#endif

inline constexpr std::uint64_t step_limit = 5'000'000 / limit_shrink;
inline constexpr std::size_t output_limit = (std::size_t{64} << 20U) / limit_shrink;  // beyond the template's own size
inline constexpr std::size_t held_limit = 4 * output_limit;                           // of all values at one time
inline constexpr int call_limit = 100;  // macros and includes within one another

class Error : public std::runtime_error {
 public:
  enum class Kind {
    broken,       // Jinja itself would fail
    unavailable,  // needs something that is not here: a macro, a file, the warehouse
    limit,
  };

  explicit Error(const std::string& message, Kind cause = Kind::broken, Span place = {})
      : std::runtime_error(message), kind(cause), span(place) {}

  Kind kind;
  Span span;  // the renderer fills it in when the thrower does not know
};

// Both throw past their limit.
void check_size(std::size_t bytes);
void check_nesting(int depth);

}  // namespace dtplan::jinja

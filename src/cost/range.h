#pragma once

#include <string_view>

namespace dtplan::cost {

inline constexpr double day = 86400;
inline constexpr double month = 30 * day;
inline constexpr double hours_per_month = month / 3600;
inline constexpr double gigabyte = 1024.0 * 1024 * 1024;
inline constexpr double terabyte = 1024 * gigabyte;

// Which value every unknown input takes: its cheapest, its usual or its most expensive.
enum class End { low, expected, high };

template <typename T>
constexpr T pick(End end, T low, T expected, T high) {
  return end == End::low ? low : end == End::expected ? expected : high;
}

struct Range {
  double low = 0;
  double expected = 0;
  double high = 0;

  Range& operator+=(const Range& other) {
    return *this = {low + other.low, expected + other.expected, high + other.high};
  }
  Range operator*(double factor) const { return {low * factor, expected * factor, high * factor}; }
};

// `after` minus `before`, low from low and high from high, since both rest on the same guesses.
Range difference(const Range& after, const Range& before);

// What a figure is based on, most reliable first.
enum class Basis { measurements, settings, guesses };

std::string_view to_string(Basis basis);

}  // namespace dtplan::cost

#pragma once

#include <string_view>

namespace dtplan::cost {

inline constexpr double day = 86400;
inline constexpr double month = 30 * day;
inline constexpr double hours_per_month = month / 3600;
inline constexpr double gigabyte = 1024.0 * 1024 * 1024;
inline constexpr double terabyte = 1024 * gigabyte;

// Where every unknown input is put: at its cheap end, at its usual value or at its dear end.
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

// The change from one figure to another when the unknown inputs are the same for both.
Range difference(const Range& after, const Range& before);

// What a figure rests on, from the firmest.
enum class Basis { measurements, settings, guesses };

std::string_view to_string(Basis basis);

}  // namespace dtplan::cost

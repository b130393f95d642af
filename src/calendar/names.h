#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "base/text.h"

namespace dtplan::calendar {

inline constexpr std::array<std::string_view, 12> month_names = {"JAN", "FEB", "MAR", "APR", "MAY", "JUN",
                                                                 "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"};
inline constexpr std::array<std::string_view, 7> weekday_names = {"SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"};

inline std::optional<int> index_of_name(std::span<const std::string_view> names, std::string_view word) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (equal_ignoring_case(names[i], word)) return static_cast<int>(i);
  }
  return std::nullopt;
}

}  // namespace dtplan::calendar

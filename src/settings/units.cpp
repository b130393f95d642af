#include "settings/units.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "base/decimal.h"
#include "base/text.h"

namespace dtplan::settings {
namespace {

// The spellings of each size, without hyphens. The first is the one that dtplan prints.
constexpr std::array<std::array<std::string_view, 4>, 10> size_spellings = {{
    {"XSMALL", "XS"},
    {"SMALL", "S"},
    {"MEDIUM", "M"},
    {"LARGE", "L"},
    {"XLARGE", "XL"},
    {"X2LARGE", "XXLARGE", "2XLARGE", "2XL"},
    {"X3LARGE", "XXXLARGE", "3XLARGE", "3XL"},
    {"X4LARGE", "4XLARGE", "4XL"},
    {"X5LARGE", "5XLARGE", "5XL"},
    {"X6LARGE", "6XLARGE", "6XL"},
}};

}  // namespace

std::string_view to_string(Size size) { return size_spellings[static_cast<std::size_t>(size)].front(); }

std::optional<Size> parse_size(std::string_view text) {
  std::string word = upper(text);
  std::erase_if(word, [](char c) { return c == '-' || c == '_' || is_space(c); });
  for (std::size_t i = 0; i < size_spellings.size() && !word.empty(); ++i) {
    if (std::ranges::contains(size_spellings[i], word)) return static_cast<Size>(i);
  }
  return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
  std::string digits(trim(text));
  std::erase(digits, '_');
  double number = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, error] = read_double(digits, number);
  if (error != std::errc{} || end != last || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<double> parse_bytes(std::string_view text) {
  text = trim(text);
  std::size_t unit_start = text.size();
  while (unit_start > 0 && is_letter(text[unit_start - 1])) --unit_start;
  const auto amount = parse_number(text.substr(0, unit_start));
  const std::string unit = upper(text.substr(unit_start));
  if (!amount || unit.empty() || unit == "B" || unit == "BYTE" || unit == "BYTES") return amount;

  const std::size_t power = std::string_view("KMGTP").find(unit.front());
  if (power == std::string_view::npos || (unit.substr(1) != "B" && unit.substr(1) != "IB")) return std::nullopt;
  return std::ldexp(*amount, 10 * static_cast<int>(power + 1));
}

}  // namespace dtplan::settings

#include "base/decimal.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/text.h"

namespace dtplan {
namespace {

bool take_word(std::string_view& text, std::string_view word) {
  if (!equal_ignoring_case(text.substr(0, word.size()), word)) return false;
  text.remove_prefix(word.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

std::int64_t take_exponent(std::string_view& text) {
  std::string_view rest = text;
  const bool is_negative = take_word(rest, "e-");
  if (!is_negative && !take_word(rest, "e+") && !take_word(rest, "e")) return 0;
  const std::string_view digits = take_digits(rest);
  if (digits.empty()) return 0;
  text = rest;
  constexpr std::int64_t beyond_any_double = 1'000'000'000'000;
  std::int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), beyond_any_double);
  return is_negative ? -exponent : exponent;
}

}  // namespace

std::from_chars_result read_double(std::string_view text, double& value) {
  std::string_view rest = text;
  const double sign = take_word(rest, "-") ? -1 : 1;
  const auto result = [&](std::errc error) { return std::from_chars_result{std::to_address(rest.begin()), error}; };
  if (const bool is_nan = take_word(rest, "nan"); is_nan || take_word(rest, "infinity") || take_word(rest, "inf")) {
    value = std::copysign(is_nan ? std::nan("") : HUGE_VAL, sign);
    return result({});
  }
  std::string digits(take_digits(rest));
  const std::string_view fraction = take_word(rest, ".") ? take_digits(rest) : "";
  digits += fraction;
  if (digits.empty()) return {std::to_address(text.begin()), std::errc::invalid_argument};
  const bool is_zero = digits.find_first_not_of('0') == std::string::npos;

  // strtod rounds correctly, but its decimal point depends on the locale. So it gets 1.5 as 15e-1.
  const std::int64_t exponent = take_exponent(rest) - std::ssize(fraction);
  if (exponent != 0) digits += 'e' + std::to_string(exponent);
  const double size = std::strtod(digits.c_str(), nullptr);
  if (std::isinf(size) || (size == 0 && !is_zero)) return result(std::errc::result_out_of_range);
  value = sign * size;
  return result({});
}

}  // namespace dtplan

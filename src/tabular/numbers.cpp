#include "tabular/numbers.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/decimal.h"
#include "base/text.h"

namespace dtplan::tabular {
namespace {

constexpr std::string_view not_a_number = "is not a number from 0 to 1e18";

// Removes thousands separators, as in "1,234,567" or India's "12,34,567". Null if the text is not grouped like that.
std::optional<std::string> ungrouped(std::string_view text) {
  for (const std::string_view mark : {",", ".", " ", "'", "\u2019", "\u00A0", "\u2009", "\u202F"}) {
    if (!text.contains(mark)) continue;
    std::string digits;
    std::string_view rest = text;
    for (std::size_t size = rest.find(mark); size != std::string_view::npos; size = rest.find(mark)) {
      if (size > 3 || size < (digits.empty() ? 1U : 2U)) return std::nullopt;
      digits += rest.substr(0, size);
      rest.remove_prefix(size + mark.size());
    }
    digits += rest;
    if (rest.size() != 3 || digits.starts_with('0') || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
    return digits;
  }
  return std::nullopt;
}

std::expected<double, std::string_view> in_range(std::string_view plain) {
  plain = trim(plain);
  double value = 0;
  const auto [end, error] = read_double(plain, value);
  if (error != std::errc{} || end != std::to_address(plain.end()) || std::isnan(value) || value < 0 || value > 1e18)
    return std::unexpected(not_a_number);
  return value;
}

}  // namespace

std::expected<double, std::string_view> parse_amount(std::string_view written) {
  if (const auto digits = ungrouped(written)) {
    if (std::ranges::count(written, ',') == 1) {
      return std::unexpected("is ambiguous: its comma could group thousands or start the decimals");
    }
    if (std::ranges::count(written, '.') != 1) return in_range(*digits);
  }
  const std::size_t mark = written.find_last_of(",.");
  if (mark == std::string_view::npos) return in_range(written);
  const std::string_view whole = written.substr(0, mark);
  if (whole.contains(written[mark])) return std::unexpected(not_a_number);
  return in_range(fmt("{}.{}", ungrouped(whole).value_or(std::string(whole)), written.substr(mark + 1)));
}

std::expected<double, std::string_view> parse_count(std::string_view written) {
  if (const auto digits = ungrouped(written)) {
    if (written.ends_with(".000") && std::ranges::count(written, '.') == 1) {
      return std::unexpected("is ambiguous: its point could group thousands or start the decimals");
    }
    return in_range(*digits);
  }
  const auto value = parse_amount(written);
  if (value && *value != std::floor(*value)) return std::unexpected("is not a whole number");
  return value;
}

}  // namespace dtplan::tabular

#include "base/decimal.h"

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

using namespace dtplan;

TEST_CASE("a double is read from the start of a text") {
  double value = 0;
  const std::string_view text = "-1.25e2 days";
  CHECK(std::string_view(read_double(text, value).ptr) == " days");
  CHECK(value == -125);
  CHECK(read_double("1e999", value).ec == std::errc::result_out_of_range);
  CHECK(read_double("1e-99999999999999999999", value).ec == std::errc::result_out_of_range);
  CHECK(read_double("+1", value).ec == std::errc::invalid_argument);
  CHECK(value == -125);
}

#ifdef __cpp_lib_to_chars
TEST_CASE("a double is read as std::from_chars reads it") {
  const std::array pieces{"0", "1", "7", "000", "308", "324",   "9007199254740993",
                          ".", ".", "-", "+",   "e",   "E",     "e-",
                          "x", " ", ",", "inf", "NaN", "inity", "0x1"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 50'000; ++trial) {
    std::string text;
    for (auto count = random() % 7; count > 0; --count) text += pieces.at(random() % pieces.size());
    double ours = 5;
    double theirs = 5;
    const auto result = read_double(text, ours);
    const bool agree = result == std::from_chars(text.data(), text.data() + text.size(), theirs) &&
                       (ours == theirs || (std::isnan(ours) && std::isnan(theirs)));
    if (!agree) FAIL(text);
  }
}
#endif

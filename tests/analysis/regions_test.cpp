#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "analysis/names/words.h"

namespace dtplan::analysis::names {

TEST_CASE("regions hold a place exactly when one of their spans does") {
  const std::string text(40, ' ');
  const std::array<SourceFile, 3> files = {{{"a.sql", text}, {"b.sql", text}, {"a.sql", text}}};
  std::mt19937 random(1);
  const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  const auto any_span = [&](std::uint32_t longest) {
    const std::uint32_t begin = below(20);
    return below(10) == 0 ? Span{} : Span{&files.at(below(3)), begin, begin + below(longest)};
  };
  std::size_t held = 0;
  for (int round = 0; round < 5000; ++round) {
    std::vector<Span> spans(below(12));
    std::ranges::generate(spans, [&] { return any_span(20); });
    const Span place = any_span(6);
    const bool is_held = std::ranges::any_of(spans, [&](Span span) { return is_inside(place, span); });
    REQUIRE(Regions(spans).hold(place) == is_held);
    held += is_held ? 1 : 0;
  }
  CHECK(held > 1000);
}

}  // namespace dtplan::analysis::names

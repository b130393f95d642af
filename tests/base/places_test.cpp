#include "base/places.h"

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <random>

namespace dtplan {

TEST_CASE("places give the same answers as a search through all their spans") {
  const std::string text(40, ' ');
  const std::array<SourceFile, 2> files = {{{"a.sql", text}, {"b.sql", text}}};
  std::mt19937 random(1);
  const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  const auto any_span = [&](std::uint32_t longest) {
    const std::uint32_t begin = below(20);
    return Span{&files.at(below(2)), begin, begin + below(longest)};
  };
  std::size_t surrounded = 0;
  for (int round = 0; round < 5000; ++round) {
    std::vector<Span> spans(below(12));
    std::ranges::generate(spans, [&] { return below(10) == 0 ? Span{} : any_span(20); });
    const auto places = Places<>::of(spans, std::identity());
    const Span place = any_span(8);
    const bool is_surrounded = std::ranges::any_of(spans, [&](Span span) { return span.contains(place); });
    REQUIRE(places.any_around(place) == is_surrounded);
    REQUIRE(places.any_within(place) == std::ranges::any_of(spans, [&](Span span) { return place.contains(span); }));
    REQUIRE((places.at(place) != nullptr) == std::ranges::contains(spans, place));
    surrounded += is_surrounded ? 1 : 0;
  }
  CHECK(surrounded > 1000);
}

}  // namespace dtplan

#include "render/json.h"

#include <cmath>

namespace dtplan::render {

Json rounded_json(double number) {
  constexpr double largest_whole = 9e18;
  const double size = std::abs(number);
  if (size >= largest_whole) return number;
  if (size < 1e9 && number != std::trunc(number)) {
    const double scale = std::pow(10.0, 9 - std::floor(std::log10(size)));
    if (!std::isfinite(scale)) return number;
    double scaled = number * scale;
    // The multiplication may have rounded `scaled` to exactly .5. Its rounding error then says which way to round.
    if (const double lost = std::fma(number, scale, -scaled); lost != 0 && std::abs(scaled - std::trunc(scaled)) == 0.5)
      scaled += std::copysign(0.25, lost);
    number = std::nearbyint(scaled) / scale;
    if (number != std::trunc(number)) return number;
  }
  return std::isnan(number) ? Json() : Json(std::llround(number));
}

Json rounded_json(const cost::Range& range) {
  return object_of({{"low", range.low}, {"expected", range.expected}, {"high", range.high}});
}

Json object_of(JsonFields fields) {
  Json object(Json::value_t::object);
  add_fields(object, fields);
  return object;
}

void add_fields(Json& object, JsonFields fields) {
  auto& members = object.get_ref<Json::object_t&>();
  if (const std::size_t needed = members.size() + fields.size(); needed > members.capacity()) {
    // Left to grow by itself, an ordered object would copy every value in it.
    Json::object_t larger;
    larger.reserve(needed + members.size());
    for (auto& [name, value] : members) larger.emplace_back(name, std::move(value));
    members.swap(larger);
  }
  for (const JsonField& field : fields) members.emplace_back(field.name, std::move(field.value));
}

std::string dumped(const Json& value, bool indented) {
  return value.dump(indented ? 2 : -1, ' ', false, Json::error_handler_t::replace);
}

std::string to_text(const Json& document) { return dumped(document, true) + '\n'; }

}  // namespace dtplan::render

#include <algorithm>
#include <array>
#include <cmath>

#include "base/decimal.h"
#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/error.h"
#include "jinja/operators.h"

namespace dtplan::jinja {
namespace {

using Input = const Value&;
using Given = const Arguments&;

// These leave an opaque value as it is: `{{ env | upper }}_RAW` and `{{ env }}_RAW` are one name in SQL.
constexpr std::array<std::string_view, 13> transparent = {"upper",     "lower",     "trim",  "string",  "safe",
                                                          "int",       "float",     "list",  "as_text", "as_bool",
                                                          "as_number", "as_native", "indent"};

Value method(std::string_view name, Input input, Given given) {
  return string_methods().at(name)(input.string() ? input : Value(input.text()), given);
}

std::optional<double> to_number(Input input) {
  if (!input.string()) return input.number();
  const std::string_view text = trim(*input.string());
  double number = 0;
  const auto parsed = read_double(text, number);
  return parsed.ec == std::errc() && parsed.ptr == std::to_address(text.end()) ? std::optional(number) : std::nullopt;
}

Value to_integer(Input input, Given given) {
  if (input.integer()) return *input.integer();
  const auto number = to_number(input);
  return number && std::abs(*number) < 9e18 ? Value(static_cast<std::int64_t>(*number)) : given.get(0, "default", 0);
}

double required_number(Input input) {
  if (!input.number()) throw Error(fmt("expected a number, found {}", input.type_name()));
  return *input.number();
}

Value round_number(Input input, Given given) {
  const auto precision = std::clamp<std::int64_t>(given.integer(0, "precision", 0), -18, 18);
  const double scale = std::pow(10.0, static_cast<double>(precision));
  const double scaled = required_number(input) * scale;
  const std::string way = given.get(1, "method", "common").text();
  if (way != "common") return (way == "ceil" ? std::ceil(scaled) : std::floor(scaled)) / scale;
  const double rounded =
      precision < 0 ? std::nearbyint(scaled) / scale : *to_number(fmt("{:.{}f}", *input.number(), precision));
  return input.integer() ? to_integer(rounded, {}) : Value(rounded);
}

Value indent(Input input, Given given) {
  const Value width = given.get(0, "width", 4);
  const std::string margin = (width.string() ? width : apply_operator("*", " ", width)).text();
  const bool blank = given.get(2, "blank").truth();
  std::string result = given.get(1, "first").truth() ? margin : "";
  bool first = true;
  for (const Value& line : iterate(method("splitlines", input.text() + '\n', {}))) {
    if (!first) result += line.truth() || blank ? '\n' + margin : "\n";
    first = false;
    result += *line.string();
    check_size(result.size());
  }
  return result;
}

Value title(Input input, Given) {
  std::string text = method("lower", input, {}).text();
  for (std::size_t i = 0; i < text.size() && !input.is_uncertain(); ++i) {
    if (i == 0 || is_space(text[i - 1]) || std::string_view("-({[<").contains(text[i - 1])) text[i] = upper(text[i]);
  }
  return text;
}

Value escape(Input input, Given) {
  Value text = input;
  for (const auto& [from, to] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"'", "&#39;"}, {"\"", "&#34;"}}) {
    text = method("replace", text, {.positional = {from, to}});
  }
  return text;
}

Value format(Input input, Given given) {
  Dict named;
  for (const auto& argument : given.named) named.set(argument.name, argument.value);
  return percent_format(input.text(), given.named.empty() ? Value::tuple(given.positional) : Value(named));
}

Value fall_back(Input input, Given given) {
  const bool absent = input.undefined() || input.opaque() || (given.get(1, "boolean").truth() && !input.truth());
  return absent ? given.get(0, "default_value", "") : input;
}

// dbt's as_bool, as_number and as_native.
Value as_native(Input input, Given) {
  const std::string text = lower(input.text());
  if (text == "true" || text == "false") return text == "true";
  if (!input.string() || !to_number(input)) return input;
  return text.contains('.') ? Value(*to_number(input)) : to_integer(input, {});
}

Value unchanged(Input input, Given) { return input; }

}  // namespace

const Builtins& scalar_filters() {
  static const Builtins filters = {
      {"upper", [](Input input, Given given) { return method("upper", input, given); }},
      {"lower", [](Input input, Given given) { return method("lower", input, given); }},
      {"capitalize", [](Input input, Given given) { return method("capitalize", input, given); }},
      {"trim", [](Input input, Given given) { return method("strip", input, given); }},
      {"replace", [](Input input, Given given) { return method("replace", input, given); }},
      {"title", title},
      {"indent", indent},
      {"format", format},
      {"escape", escape},
      {"e", escape},
      {"string", [](Input input, Given) { return input.string() ? input : Value(input.text()); }},
      {"tojson", [](Input input, Given) -> Value { return to_json(input); }},
      {"int", to_integer},
      {"float",
       [](Input input, Given given) {
         const auto number = to_number(input);
         return number ? Value(*number) : given.get(0, "default", 0.0);
       }},
      {"abs", [](Input input, Given) { return apply_operator("*", input, required_number(input) < 0 ? -1 : 1); }},
      {"round", round_number},
      {"default", fall_back},
      {"d", fall_back},
      {"attr", [](Input input, Given given) { return attribute(input, given.required(0, "name").text()); }},
      {"safe", unchanged},
      {"as_text", unchanged},
      {"as_bool", as_native},
      {"as_number", as_native},
      {"as_native", as_native},
  };
  return filters;
}

Value apply_filter(std::string_view name, const Value& input, const Arguments& arguments) {
  if (input.opaque() && name != "default" && name != "d") {
    return std::ranges::contains(transparent, name) ? input : opaque_call(fmt("{}|{}", input.label(), name), arguments);
  }
  for (const Builtins* filters : {&scalar_filters(), &sequence_filters()}) {
    if (const auto found = filters->find(name); found != filters->end()) return found->second(input, arguments);
  }
  throw Error(fmt("the filter `{}` is not supported", name), Error::Kind::unavailable);
}

}  // namespace dtplan::jinja

#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/error.h"
#include "jinja/operators.h"

namespace dtplan::jinja {
namespace {

using Input = const Value&;

bool is_sequence(Input input) { return input.string() || input.list() || input.dict() || input.undefined(); }
bool divides(Input input, Input divisor) { return !apply_operator("%", input, divisor).truth(); }

const std::map<std::string_view, bool (*)(Input)>& properties() {
  static const std::map<std::string_view, bool (*)(Input)> tests = {
      {"defined", [](Input input) { return input.undefined() == nullptr; }},
      {"undefined", [](Input input) { return input.undefined() != nullptr; }},
      {"none", [](Input input) { return input.is_none(); }},
      {"boolean", [](Input input) { return input.is_boolean(); }},
      {"true", [](Input input) { return input.is_boolean() && input.truth(); }},
      {"false", [](Input input) { return input.is_boolean() && !input.truth(); }},
      {"integer", [](Input input) { return input.integer() && !input.is_boolean(); }},
      {"float", [](Input input) { return input.is_real(); }},
      {"number", [](Input input) { return input.number().has_value(); }},
      {"string", [](Input input) { return input.string().has_value(); }},
      {"mapping", [](Input input) { return input.dict() != nullptr; }},
      {"sequence", is_sequence},
      {"iterable", is_sequence},
      {"callable", [](Input input) { return input.object() && input.object()->call; }},
      {"even", [](Input input) { return divides(input, 2); }},
      {"odd", [](Input input) { return !divides(input, 2); }},
      {"lower", [](Input input) { return input.text() == lower(input.text()) && input.text() != upper(input.text()); }},
      {"upper", [](Input input) { return input.text() == upper(input.text()) && input.text() != lower(input.text()); }},
  };
  return tests;
}

const std::map<std::string_view, std::string_view>& relations() {
  static const std::map<std::string_view, std::string_view> operators = {
      {"eq", "=="}, {"equalto", "=="}, {"==", "=="}, {"ne", "!="}, {"!=", "!="},         {"lt", "<"},
      {"<", "<"},   {"lessthan", "<"}, {"le", "<="}, {"<=", "<="}, {"greaterthan", ">"}, {"gt", ">"},
      {">", ">"},   {"ge", ">="},      {">=", ">="}, {"in", "in"}};
  return operators;
}

}  // namespace

Value apply_test(std::string_view name, const Value& input, const Arguments& arguments) {
  if (const auto found = relations().find(name); found != relations().end()) {
    return apply_operator(found->second, input, arguments.required(0, "other"));
  }
  if (input.opaque() && name != "none") return Opaque{fmt("{} is {}", input.label(), name)};
  if (const auto found = properties().find(name); found != properties().end()) return found->second(input);
  if (name == "divisibleby") return divides(input, arguments.required(0, "num"));
  if (name == "sameas") {
    const Value& other = arguments.required(0, "other");
    return input.type_name() == other.type_name() && equal(input, other);
  }
  throw Error(fmt("the test `{}` is not supported", name), Error::Kind::unavailable);
}

}  // namespace dtplan::jinja

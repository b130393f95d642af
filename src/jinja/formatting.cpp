#include <algorithm>
#include <cstdlib>
#include <format>

#include "base/text.h"
#include "jinja/budget.h"
#include "jinja/builtins.h"
#include "jinja/operators.h"

namespace dtplan::jinja {
namespace {

// `flags` is what stands between `%` and the conversion's letter, as in "-08.2".
std::string convert(const Value& value, std::string_view flags, char conversion) {
  const std::string digits(flags.substr(std::min(flags.find_first_not_of("-+ "), flags.size())));
  const auto width = std::strtoul(digits.c_str(), nullptr, 10);
  const auto dot = digits.find('.');
  const auto precision = dot == std::string::npos ? 6 : std::strtoul(digits.c_str() + dot + 1, nullptr, 10);
  check_size(std::max(width, precision));
  spend_bytes(width + precision);
  std::string text = conversion == 'r' ? value.repr() : value.text();
  const bool is_text = conversion == 's' || conversion == 'r';
  if (is_text && dot != std::string::npos && !value.opaque()) text = slice(text, {}, precision, {}).text();
  if (!is_text && !value.opaque()) {
    if (!value.number()) throw Error(fmt("the format `{}` needs a number, not {}", conversion, value.type_name()));
    text = conversion == 'f' ? fmt("{:.{}f}", *value.number(), precision) : apply_filter("int", value, {}).text();
    if (!text.starts_with('-') && flags.find_first_of("+ ") != flags.npos)
      text.insert(0, flags.contains('+') ? "+" : " ");
  }
  const std::size_t missing = width - std::min(width, character_count(text));
  if (flags.contains('-')) return text.append(missing, ' ');
  const bool zeros = digits.starts_with('0') && !is_text;
  return text.insert(zeros && text.find_first_of("-+ ") == 0 ? 1 : 0, missing, zeros ? '0' : ' ');
}

// `spec` is what follows the colon, as in "0>3". C++ reads it as Python does. Where C++ cannot, the text is not known.
std::string format_field(const Value& value, std::string spec) {
  if (spec.empty() || value.opaque()) return value.text();
  for (std::size_t at = 0; at < spec.size(); ++at) {
    if (!is_digit(spec[at]) || (at > 0 && is_digit(spec[at - 1]))) continue;
    const auto length = std::strtoul(spec.c_str() + at, nullptr, 10);
    check_size(length);
    spend_bytes(length);
  }
  // In Python, "<03" fills with zeros.
  const auto width = spec.find_first_not_of("<>^+- #");
  if (spec.find_first_of("<>^") == 0 && width != std::string::npos && spec[width] == '0') spec.insert(0, "0");
  const auto formatted = [&](const auto& plain) {
    return std::vformat("{:" + spec + "}", std::make_format_args(plain));
  };
  std::string unknown = Value(Opaque{"format"}).text();
  try {
    if (value.number() && std::string_view("efg").contains(spec.back())) return formatted(*value.number());
    if (value.integer()) return formatted(*value.integer());
    return value.string() ? formatted(*value.string()) : unknown;
  } catch (const std::format_error&) {
    return unknown;
  }
}

std::string json_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (const auto simple = std::string_view("\"\\\n\r\t").find(c); simple != std::string_view::npos) {
      result += {'\\', "\"\\nrt"[simple]};
    } else if (static_cast<unsigned char>(c) < 0x20 || std::string_view("<>&'").contains(c)) {
      result += fmt("\\u{:04x}", static_cast<unsigned>(c));
    } else {
      result += c;
    }
  }
  return result + '"';
}

}  // namespace

std::string percent_format(std::string_view pattern, const Value& values) {
  const Values items = values.list() && values.list()->tuple ? values.list()->items : Values{values};
  std::string result;
  std::size_t used = 0;
  for (auto at = pattern.find('%'); at != std::string_view::npos; at = pattern.find('%')) {
    result += pattern.substr(0, at);
    pattern.remove_prefix(at + 1);
    std::optional<Value> keyed;
    if (const auto close = pattern.starts_with('(') ? pattern.find(')') : pattern.npos; close != pattern.npos) {
      keyed = attribute(values, pattern.substr(1, close - 1));
      pattern.remove_prefix(close + 1);
    }
    const auto letter = pattern.find_first_not_of("-+ 0123456789.");
    if (letter == pattern.npos || !std::string_view("%srdif").contains(pattern[letter])) {
      throw Error("a `%` in this format is not followed by s, r, d, i, f or %", Error::Kind::unavailable);
    }
    if (pattern[letter] == '%') {
      result += '%';
    } else {
      if (!keyed && used == items.size()) throw Error("the format needs more arguments");
      result += convert(keyed ? *keyed : items[used++], pattern.substr(0, letter), pattern[letter]);
    }
    check_size(result.size());
    pattern.remove_prefix(letter + 1);
  }
  return result.append(pattern);
}

std::string brace_format(std::string_view pattern, const Arguments& arguments) {
  std::string result;
  std::size_t used = 0;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    const bool doubled = (c == '{' || c == '}') && pattern.substr(i + 1).starts_with(c);
    if (doubled || c != '{') {
      result += c;
      i += doubled ? 1 : 0;
      continue;
    }
    const auto close = pattern.find('}', i);
    if (close == pattern.npos) throw Error("a `{` in this format has no `}`");
    const auto field = split(pattern.substr(i + 1, close - i - 1), ':');
    const std::string name(field.empty() ? "" : field.front());
    const std::size_t position = name.empty()        ? used++
                                 : is_digit(name[0]) ? std::strtoul(name.c_str(), nullptr, 10)
                                                     : pattern.npos;
    const Value& value = arguments.required(position, name);
    result += format_field(value, std::string(field.size() > 1 ? field[1] : ""));
    check_size(result.size());
    i = close;
  }
  return result;
}

std::string to_json(const Value& value, int depth) {
  check_nesting(depth);
  if (value.is_missing()) return "null";
  if (value.number()) return lower(value.text());
  if (!value.list() && !value.dict()) return json_string(value.text());
  Values items = iterate(value);
  if (value.dict()) std::ranges::sort(items, {}, &Value::text);
  std::string result;
  for (const Value& held : items) {
    spend_bytes(sizeof(Value));
    if (!result.empty()) result += ", ";
    if (value.dict()) result += json_string(held.text()) + ": ";
    result += to_json(value.dict() ? *value.dict()->find(held) : held, depth + 1);
    check_size(result.size());
  }
  return value.dict() ? "{" + result + "}" : "[" + result + "]";
}

}  // namespace dtplan::jinja

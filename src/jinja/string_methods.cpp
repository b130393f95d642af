#include <algorithm>
#include <boost/algorithm/searching/knuth_morris_pratt.hpp>

#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/error.h"
#include "jinja/operators.h"

namespace dtplan::jinja {
namespace {

using Given = const Arguments&;

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view spaces = " \t\n\r\v\f";

// Changes letter case, but not inside placeholders, so that `{{env}}` still matches `{{env}}` elsewhere.
Value recase(const Value& owner, bool (*capital)(std::string_view before)) {
  const std::string_view text = *owner.string();
  std::string result(text);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (const auto length = placeholder_length(text.substr(i))) {
      i += length - 1;
    } else {
      result[i] = capital(text.substr(0, i)) ? upper(text[i]) : lower(text[i]);
    }
  }
  return result;
}

template <bool left, bool right>
Value strip(const Value& owner, const Arguments& arguments) {
  const Value given = arguments.get(0, "chars");
  std::string unwanted(given.string().value_or(spaces));
  std::ranges::sort(unwanted);
  unwanted.erase(std::ranges::unique(unwanted).begin(), unwanted.end());
  const std::string_view text = *owner.string();
  const std::size_t begin = left ? std::min(text.find_first_not_of(unwanted), text.size()) : 0;
  const std::size_t end = std::max(begin, right ? text.find_last_not_of(unwanted) + 1 : text.size());
  if (!owner.mapped()) return text.substr(begin, end - begin);
  MappedText kept;
  kept.append(*owner.mapped(), begin, end);
  return kept;
}

Value replace(const Value& owner, const Arguments& arguments) {
  const std::string old_text = arguments.required(0, "old").text();
  const std::string new_text = arguments.required(1, "new").text();
  std::string_view rest = *owner.string();
  std::string result;
  for (auto left = arguments.integer(2, "count", -1); left != 0; --left) {
    const auto at = find_text(rest, old_text);
    if (at == nowhere) break;
    result.append(rest.substr(0, at)).append(new_text);
    check_size(result.size());
    rest.remove_prefix(at + old_text.size());
    if (!old_text.empty()) continue;
    if (rest.empty()) break;
    do {
      result += rest.front();
      rest.remove_prefix(1);
    } while (!rest.empty() && !starts_character(rest.front()));
  }
  return result.append(rest);
}

Value split_text(const Value& owner, const Arguments& arguments) {
  const Value given = arguments.get(0, "sep");
  const auto separator = given.string();
  if (separator && separator->empty()) throw Error("cannot split at an empty separator");
  std::string_view rest = *owner.string();
  Values parts;
  for (auto left = arguments.integer(1, "maxsplit", -1);; --left) {
    if (!separator) rest.remove_prefix(std::min(rest.find_first_not_of(spaces), rest.size()));
    if (!separator && rest.empty()) return parts;
    const auto at = left == 0 ? nowhere : separator ? find_text(rest, *separator) : rest.find_first_of(spaces);
    parts.emplace_back(rest.substr(0, at));
    if (at == nowhere) return parts;
    rest.remove_prefix(at + (separator ? separator->size() : 1));
  }
}

Value split_from_right(const Value& owner, const Arguments& arguments) {
  const auto reversed = [](const Value& value) { return value.is_none() ? value : slice(value, {}, {}, -1); };
  const Arguments mirrored{.positional = {reversed(arguments.get(0, "sep")), arguments.get(1, "maxsplit")}};
  Value parts = reversed(split_text(reversed(owner), mirrored));
  for (Value& part : parts.list()->items) part = reversed(part);
  return parts;
}

Value split_lines(const Value& owner, const Arguments&) {
  Values lines;
  for (std::string_view rest = *owner.string(); !rest.empty();) {
    const auto end = std::min(rest.find_first_of("\r\n"), rest.size());
    lines.emplace_back(rest.substr(0, end));
    rest.remove_prefix(std::min(rest.size(), end + (rest.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  return lines;
}

template <bool at_start>
Value has_affix(const Value& owner, const Arguments& arguments) {
  const Value& given = arguments.required(0, "affix");
  const auto affixes = given.list() ? std::span<const Value>(given.list()->items) : std::span(&given, 1);
  const bool found = std::ranges::any_of(affixes, [&](const Value& affix) {
    return at_start ? owner.string()->starts_with(affix.text()) : owner.string()->ends_with(affix.text());
  });
  return found || !owner.is_uncertain() ? Value(found) : opaque_call(owner.label(), arguments);
}

template <bool at_start>
Value remove_affix(const Value& owner, const Arguments& arguments) {
  if (!has_affix<at_start>(owner, arguments).truth()) return owner;
  const std::size_t length = arguments.required(0, "affix").text().size();
  return owner.string()->substr(at_start ? length : 0, owner.string()->size() - length);
}

std::string padding(const Value& owner, const Arguments& arguments, char fill) {
  const auto missing = arguments.integer(0, "width", 0) - static_cast<std::int64_t>(character_count(*owner.string()));
  return apply_operator("*", arguments.get(1, "fillchar", std::string(1, fill)), missing).text();
}

Value all_are(const Value& owner, bool (*belongs)(char)) {
  return owner.truth() && std::ranges::all_of(*owner.string(), belongs);
}

}  // namespace

std::size_t find_text(std::string_view text, std::string_view wanted) {
  constexpr std::size_t short_enough = 16;  // up to this length, a plain search is fast enough
  if (wanted.size() <= short_enough || wanted.size() > text.size()) return text.find(wanted);
  const auto found =
      boost::algorithm::knuth_morris_pratt_search(text.begin(), text.end(), wanted.begin(), wanted.end());
  return found.first == text.end() ? nowhere : static_cast<std::size_t>(found.first - text.begin());
}

const Builtins& string_methods() {
  using Text = const Value&;
  static const Builtins methods = {
      {"upper", [](Text text, Given) { return recase(text, [](std::string_view) { return true; }); }},
      {"lower", [](Text text, Given) { return recase(text, [](std::string_view) { return false; }); }},
      {"capitalize", [](Text text, Given) { return recase(text, [](std::string_view s) { return s.empty(); }); }},
      {"title",
       [](Text text, Given) {
         return recase(text, [](std::string_view before) { return before.empty() || !is_letter(before.back()); });
       }},
      {"strip", strip<true, true>},
      {"lstrip", strip<true, false>},
      {"rstrip", strip<false, true>},
      {"replace", replace},
      {"split", split_text},
      {"rsplit", split_from_right},
      {"splitlines", split_lines},
      {"startswith", has_affix<true>},
      {"endswith", has_affix<false>},
      {"removeprefix", remove_affix<true>},
      {"removesuffix", remove_affix<false>},
      {"format", [](Text text, Given given) -> Value { return brace_format(*text.string(), given); }},
      {"join",
       [](Text text, Given given) { return apply_filter("join", given.required(0, "items"), {.positional = {text}}); }},
      {"count", [](Text text, Given given) -> Value { return split_text(text, given).list()->items.size() - 1; }},
      {"find",
       [](Text text, Given given) -> Value {
         const auto at = find_text(*text.string(), given.required(0, "sub").text());
         return at == nowhere ? Value(-1) : Value(character_count(text.string()->substr(0, at)));
       }},
      {"zfill",
       [](Text text, Given given) -> Value {
         return text.text().insert(text.text().find_first_of("+-") == 0 ? 1 : 0, padding(text, given, '0'));
       }},
      {"rjust", [](Text text, Given given) -> Value { return padding(text, given, ' ') + text.text(); }},
      {"ljust", [](Text text, Given given) -> Value { return text.text() + padding(text, given, ' '); }},
      {"isdigit", [](Text text, Given) { return all_are(text, is_digit); }},
      {"isnumeric", [](Text text, Given) { return all_are(text, is_digit); }},
      {"isalpha", [](Text text, Given) { return all_are(text, is_letter); }},
      {"isspace", [](Text text, Given) { return all_are(text, is_space); }},
  };
  return methods;
}

}  // namespace dtplan::jinja

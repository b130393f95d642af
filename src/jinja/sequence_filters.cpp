#include <algorithm>

#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/error.h"
#include "jinja/operators.h"

namespace dtplan::jinja {
namespace {

using Input = const Value&;
using Given = const Arguments&;
constexpr auto by_name_only = std::string_view::npos;

// Follows a path such as "owner.names.0". A path of None gives the value itself.
Value pick(Value value, const Value& path) {
  if (!path.string()) return path.is_none() ? value : item(value, path);
  for (const std::string_view part : split(*path.string(), '.')) {
    const bool index = !part.empty() && std::ranges::all_of(part, is_digit);
    value = item(value, index ? apply_filter("int", part, {}) : Value(part));
  }
  return value;
}

struct Order {
  Value path;
  bool case_sensitive = false;

  Value key(const Value& value) const {
    const Value picked = pick(value, path);
    return picked.string() && !case_sensitive ? Value(lower(*picked.string())) : picked;
  }
  bool operator()(const Value& a, const Value& b) const { return less(key(a), key(b)); }
};

Order order_from(Given given, std::size_t first) {
  return {.path = given.get(first + 1, "attribute"), .case_sensitive = given.get(first, "case_sensitive").truth()};
}

Values sorted(Values items, const Order& order, bool reverse) {
  std::ranges::stable_sort(items, [&](const Value& a, const Value& b) { return reverse ? order(b, a) : order(a, b); });
  return items;
}

Arguments after(Given given, std::size_t count) {
  Arguments rest = given;
  rest.positional.erase(rest.positional.begin(),
                        rest.positional.begin() + static_cast<std::ptrdiff_t>(std::min(count, rest.positional.size())));
  return rest;
}

Value length(Input input, Given) {
  if (input.is_uncertain()) return Opaque{input.label() + "|length"};
  if (input.string()) return character_count(*input.string());
  return input.list() ? input.list()->items.size() : iterate(input).size();
}

Value join_items(Input input, Given given) {
  const std::string separator = given.get(0, "d", "").text();
  std::string result;
  bool first = true;
  for (const Value& held : iterate(input)) {
    result.append(first ? "" : separator).append(pick(held, given.get(1, "attribute")).text());
    first = false;
    check_size(result.size());
  }
  return result;
}

Value map_items(Input input, Given given) {
  Values items = iterate(input);
  const Arguments rest = after(given, 1);
  const Value* fallback = given.find(by_name_only, "default");
  for (Value& held : items) {
    held = given.positional.empty() ? pick(held, given.required(0, "attribute"))
                                    : apply_filter(given.positional[0].text(), held, rest);
    if (held.undefined() && fallback) held = *fallback;
  }
  return items;
}

template <bool keep, bool by_attribute>
Value select(Input input, Given given) {
  const Value* test = given.find(by_attribute ? 1 : 0);
  const Arguments rest = after(given, by_attribute ? 2 : 1);
  Values items;
  for (const Value& held : iterate(input)) {
    const Value subject = by_attribute ? pick(held, given.required(0, "attribute")) : held;
    const Value passed = test ? apply_test(test->text(), subject, rest) : subject;
    if (passed.opaque()) return Opaque{passed.label() + "|select"};
    if (passed.truth() == keep) items.push_back(held);
  }
  return items;
}

template <bool largest>
Value extreme(Input input, Given given) {
  const Values items = sorted(iterate(input), order_from(given, 0), largest);
  return items.empty() ? Value(Undefined{"an item of an empty list"}) : items.front();
}

Value unique(Input input, Given given) {
  const Order order = order_from(given, 0);
  Dict seen;
  Values items;
  for (const Value& held : iterate(input)) {
    if (!seen.find(order.key(held))) items.push_back(held);
    seen.set(order.key(held), true);
  }
  return items;
}

Value sum(Input input, Given given) {
  Value total = given.get(1, "start", 0);
  for (const Value& held : iterate(input)) total = apply_operator("+", total, pick(held, given.get(0, "attribute")));
  return total;
}

Value pairs(Input input, Given) {
  Values items;
  if (input.undefined()) return items;
  if (!input.dict()) throw Error(fmt("expected a dictionary, found {}", input.type_name()));
  for (const auto& [key, value] : input.dict()->entries()) items.push_back(Value::tuple({key, value}));
  return items;
}

Value sort_pairs(Input input, Given given) {
  const Order order{.path = given.get(1, "by").text() == "value" ? 1 : 0,
                    .case_sensitive = given.get(0, "case_sensitive").truth()};
  return sorted(iterate(pairs(input, given)), order, given.get(2, "reverse").truth());
}

Value batch(Input input, Given given) {
  const auto size = static_cast<std::size_t>(std::clamp<std::int64_t>(given.integer(0, "linecount", 1), 1, step_limit));
  Values rows;
  for (const Value& held : iterate(input)) {
    if (rows.empty() || rows.back().list()->items.size() == size) rows.emplace_back(Values());
    rows.back().list()->items.push_back(held);
  }
  const Value fill = given.get(1, "fill_with");
  if (!fill.is_none()) check_size(size * sizeof(Value));
  if (!rows.empty() && !fill.is_none()) rows.back().list()->items.resize(size, fill);
  return rows;
}

Value group_by(Input input, Given given) {
  const Order order{.path = given.required(0, "attribute")};
  Values groups;
  for (const Value& held : sorted(iterate(input), order, false)) {
    if (groups.empty() || order(item(item(groups.back(), 1), 0), held)) {
      groups.push_back(Value::tuple({pick(held, order.path), Values()}));
    }
    item(groups.back(), 1).list()->items.push_back(held);
  }
  return groups;
}

}  // namespace

const Builtins& sequence_filters() {
  static const Builtins filters = {
      {"length", length},
      {"count", length},
      {"list", [](Input input, Given) -> Value { return iterate(input); }},
      {"first", [](Input input, Given) { return item(iterate(input), 0); }},
      {"last", [](Input input, Given) { return item(iterate(input), -1); }},
      {"reverse", [](Input input, Given) { return slice(input.string() ? input : iterate(input), {}, {}, -1); }},
      {"sort",
       [](Input input, Given given) -> Value {
         return sorted(iterate(input), order_from(given, 1), given.get(0, "reverse").truth());
       }},
      {"join", join_items},
      {"map", map_items},
      {"select", select<true, false>},
      {"reject", select<false, false>},
      {"selectattr", select<true, true>},
      {"rejectattr", select<false, true>},
      {"min", extreme<false>},
      {"max", extreme<true>},
      {"unique", unique},
      {"sum", sum},
      {"items", pairs},
      {"dictsort", sort_pairs},
      {"batch", batch},
      {"groupby", group_by},
  };
  return filters;
}

}  // namespace dtplan::jinja

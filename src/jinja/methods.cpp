#include <algorithm>
#include <utility>

#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/error.h"
#include "jinja/operators.h"

namespace dtplan::jinja {
namespace {

using Owner = const Value&;
using Given = const Arguments&;

Values::iterator position_of(Owner list, Given given) {
  Values& items = list.list()->items;
  const Value& wanted = given.required(0, "value");
  const auto found = std::ranges::find_if(items, [&](const Value& held) { return equal(held, wanted); });
  if (found == items.end()) throw Error("the value is not in the list");
  return found;
}

Value insert_at(Owner list, std::int64_t index, const Values& added) {
  Values& items = list.list()->items;
  check_size((items.size() + added.size()) * sizeof(Value));
  for (const Value& item : added) refuse_cycle(list, item);
  const auto size = std::ssize(items);
  items.insert_range(items.begin() + std::clamp<std::int64_t>(index < 0 ? index + size : index, 0, size), added);
  return {};
}

Value pop_item(Owner list, Given given) {
  Values& items = list.list()->items;
  const auto index = given.integer(0, "index", -1);
  Value removed = item(list, index);
  if (removed.undefined()) throw Error("the list has no such item to pop");
  items.erase((index < 0 ? items.end() : items.begin()) + index);
  return removed;
}

const Builtins& list_methods() {
  constexpr std::int64_t at_end = output_limit;
  static const Builtins methods = {
      {"append", [](Owner list, Given given) { return insert_at(list, at_end, {given.required(0, "item")}); }},
      {"extend", [](Owner list, Given given) { return insert_at(list, at_end, iterate(given.required(0, "items"))); }},
      {"insert",
       [](Owner list, Given given) {
         return insert_at(list, given.integer(0, "index", 0), {given.required(1, "item")});
       }},
      {"pop", pop_item},
      {"index",
       [](Owner list, Given given) -> Value {
         return std::int64_t{position_of(list, given) - list.list()->items.begin()};
       }},
      {"remove",
       [](Owner list, Given given) {
         list.list()->items.erase(position_of(list, given));
         return Value();
       }},
      {"count",
       [](Owner list, Given given) -> Value {
         return std::int64_t{std::ranges::count_if(
             list.list()->items, [&](const Value& held) { return equal(held, given.required(0, "value")); })};
       }},
      {"copy", [](Owner list, Given) -> Value { return list.list()->items; }},
      {"reverse",
       [](Owner list, Given) {
         std::ranges::reverse(list.list()->items);
         return Value();
       }},
      {"sort",
       [](Owner list, Given given) {
         const Arguments order{.positional = {given.get(0, "reverse", false), true}};
         list.list()->items = iterate(apply_filter("sort", list, order));
         return Value();
       }},
  };
  return methods;
}

Value update(Owner dict, Given given) {
  for (const Value& other : given.positional) {
    for (const Value& pair : iterate(other.dict() ? apply_filter("items", other, {}) : other)) {
      set_entry(dict, item(pair, 0), item(pair, 1));
    }
  }
  for (const auto& argument : given.named) set_entry(dict, argument.name, argument.value);
  return {};
}

Value get(Owner dict, Given given) {
  const Value& key = given.required(0, "key");
  if (const Value* found = dict.dict()->find(key)) return *found;
  return key.is_uncertain() ? item(dict, key) : given.get(1, "default");
}

const Builtins& dict_methods() {
  static const Builtins methods = {
      {"get", get},
      {"update", update},
      {"items", [](Owner dict, Given) { return apply_filter("items", dict, {}); }},
      {"keys", [](Owner dict, Given) -> Value { return iterate(dict); }},
      {"values",
       [](Owner dict, Given) -> Value {
         Values values;
         for (const auto& entry : dict.dict()->entries()) values.push_back(entry.second);
         return values;
       }},
      {"copy", [](Owner dict, Given) -> Value { return *dict.dict(); }},
      {"pop",
       [](Owner dict, Given given) {
         Value removed = get(dict, given);
         dict.dict()->erase(given.required(0, "key"));
         return removed;
       }},
      {"setdefault",
       [](Owner dict, Given given) {
         Value kept = get(dict, given);
         set_entry(dict, given.required(0, "key"), kept);
         return kept;
       }},
  };
  return methods;
}

Value range(Given given) {
  if (std::ranges::any_of(given.positional, &Value::is_uncertain)) return opaque_call("range", given);
  const bool from_zero = given.positional.size() < 2;
  const auto start = static_cast<double>(from_zero ? 0 : given.integer(0, "start", 0));
  const auto stop = static_cast<double>(given.integer(from_zero ? 0 : 1, "stop", 0));
  const auto step = static_cast<double>(given.integer(2, "step", 1));
  if (step == 0) throw Error("a range's step cannot be zero");
  const double count = std::clamp((stop - start) / step, 0.0, static_cast<double>(output_limit));
  check_size(static_cast<std::size_t>(count) * sizeof(Value));
  Values numbers;
  while (static_cast<double>(numbers.size()) < count) {
    const double number = start + step * static_cast<double>(numbers.size());
    numbers.emplace_back(static_cast<std::int64_t>(std::clamp(number, -9e18, 9e18)));
  }
  return numbers;
}

Value make_dict(Given given) {
  Value dict = Dict();
  update(dict, given);
  return dict;
}

Value zip(Given given) {
  Values rows;
  for (std::size_t column = 0; column < given.positional.size(); ++column) {
    const Values items = iterate(given.positional[column]);
    rows.resize(column == 0 ? items.size() : std::min(rows.size(), items.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (column == 0) rows[i] = Value::tuple({});
      rows[i].list()->items.push_back(items[i]);
    }
  }
  return rows;
}

Value joiner(Given given) {
  return function([separator = given.get(0, "sep", ", ").text(), used = std::make_shared<bool>(false)](Given) {
    return std::exchange(*used, true) ? Value(separator) : Value("");
  });
}

}  // namespace

std::optional<Value> call_method(const Value& owner, std::string_view name, const Arguments& arguments) {
  // These leave an opaque value as it is, like the filters: `env.upper()` and `env` give the same name in SQL.
  if (owner.opaque() && (name == "upper" || name == "lower" || name == "strip")) return owner;
  if (!owner.string() && !owner.list() && !owner.dict()) return std::nullopt;
  const Builtins& methods = owner.string() ? string_methods() : owner.list() ? list_methods() : dict_methods();
  const auto found = methods.find(name);
  if (found != methods.end()) return found->second(owner, arguments);
  if (owner.dict()) return std::nullopt;
  throw Error(fmt("the method `{}` of {} is not supported", name, owner.type_name()), Error::Kind::unavailable);
}

std::optional<Value> global_function(std::string_view name) {
  if (name == "range") return function(range);
  if (name == "dict" || name == "namespace") return function(make_dict);
  if (name == "zip") return function(zip);
  if (name == "joiner") return function(joiner);
  return std::nullopt;
}

}  // namespace dtplan::jinja
